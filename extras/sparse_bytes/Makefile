EXTENSION = sparse_bytes
MODULES = sparse_bytes
DATA = sparse_bytes--1.0.sql
REGRESS = sparse_bytes

override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)
