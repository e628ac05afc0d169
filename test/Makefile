# Builds the tests that need no server, from the plain C layers of src/.
# Usage, from the top directory: make -f test/Makefile [FLAVOUR=sanitized|fast|fuzz]

FLAVOUR = sanitized
OUT = build/$(FLAVOUR)

SANITIZE = -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all -fno-omit-frame-pointer

FLAGS_fast = -O2
FLAGS_sanitized = -O1 $(SANITIZE)
FLAGS_fuzz = $(FLAGS_sanitized)

ifeq ($(FLAVOUR),fuzz)
CC = clang
LDFLAGS = -fsanitize=fuzzer
MAINS = $(wildcard test/fuzz/*.c)

# Only the product's coverage guides the fuzzers.
$(OUT)/src/%.o: CFLAGS += -fsanitize=fuzzer-no-link
else
MAINS = $(wildcard test/unit/*.c test/tools/*.c)
endif

CPPFLAGS = -Isrc -Itest -D_GNU_SOURCE -MMD -MP
CFLAGS = -std=gnu11 -g -ffp-contract=off -Wall -Wextra -Wno-unused-parameter \
	-Wno-missing-field-initializers -Wmissing-prototypes \
	-Wdeclaration-after-statement $(FLAGS_$(FLAVOUR)) $(COPT)
LDLIBS = -lgmp -lproj -lm

LAYERS = $(filter-out src/pg/% src/check/% src/saved/%,$(wildcard src/*/*.c))
OBJECTS = $(patsubst %.c,$(OUT)/%.o,$(LAYERS) \
	$(wildcard test/oracle/*.c test/support/*.c))
PROGRAMS = $(MAINS:test/%.c=$(OUT)/%)

all: $(PROGRAMS)

$(PROGRAMS): $(OUT)/%: $(OUT)/test/%.o $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LDLIBS) -o $@

$(OUT)/%.o: %.c test/Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

-include $(wildcard $(OUT)/*/*/*.d)

.PHONY: all
