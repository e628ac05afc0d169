EXTENSION = de9im
VERSION = 1.0

MODULE_big = de9im
OBJS = $(patsubst %.c,%.o,$(sort $(wildcard src/*/*.c src/*/*/*.c)))
DATA_built = de9im--$(VERSION).sql
REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))

# A fused multiply-add would void the error bounds in src/engine/orient.h.
PG_CPPFLAGS = -Isrc -ffp-contract=off
PG_CFLAGS = -std=gnu11 -fvisibility=hidden
SHLIB_LINK = -lgmp -lm

# The JIT gains nothing from inlining these functions, so build no bitcode.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# PostgreSQL 15 does not mark a module's entry points as visible.
ifeq ($(MAJORVERSION),15)
override CPPFLAGS += '-DPGDLLEXPORT=__attribute__((visibility("default")))'
endif

$(OBJS): $(wildcard src/*/*.h src/*/*/*.h)

de9im--$(VERSION).sql: $(sort $(wildcard src/install/*.sql))
	cat $^ > $@
