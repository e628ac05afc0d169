\echo Use "ALTER EXTENSION de9im UPDATE" to load this file. \quit

