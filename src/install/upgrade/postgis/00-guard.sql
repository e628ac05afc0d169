\echo Use "ALTER EXTENSION de9im_postgis UPDATE" to load this file. \quit

