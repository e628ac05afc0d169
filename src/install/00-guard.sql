\echo Use "CREATE EXTENSION de9im" to load this file. \quit

