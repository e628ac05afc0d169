\echo Use "CREATE EXTENSION de9im_postgis CASCADE" to load this file. \quit

