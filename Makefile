# A PGXS build.  PG_CONFIG chooses the PostgreSQL installation.

EXTVERSION = 1.2
LAST_RELEASE = 1.1

# These find or install what they need, so they must work without PGXS.
TASKS = demo test soak fuzz lint bench dist deb fixtures

ifneq ($(filter $(TASKS),$(MAKECMDGOALS)),)
include scripts/tasks.mk
else

EXTENSION = $(basename $(wildcard *.control))
MODULE_big = de9im
ALL_OBJS = $(patsubst %.c,%.o,$(sort $(wildcard src/*.c src/*/*.c src/*/*/*.c)))
PROJ_OBJS = src/proj_module.o src/sphere/geodesic.o
OBJS = $(filter-out $(PROJ_OBJS),$(ALL_OBJS))
DATA = $(wildcard src/install/released/*.sql)
UPGRADE = $(LAST_RELEASE)--$(EXTVERSION)
DATA_built = $(EXTENSION:%=%--$(EXTVERSION).sql) $(EXTENSION:%=%--$(UPGRADE).sql)
SCRIPTS_built = de9im

# Tests named postgis_* run only where PostGIS is installed.
UNRUNNABLE = $(if $(wildcard $(datadir)/extension/postgis.control),,postgis_%)
tests = $(filter-out $(UNRUNNABLE),$(sort $(basename $(notdir $(wildcard $1)))))

REGRESS = $(call tests,sql/*.sql)
REGRESS_OPTS = --load-extension=de9im
ISOLATION = $(call tests,test/isolation/specs/*.spec)
ISOLATION_OPTS = $(REGRESS_OPTS) --inputdir=test/isolation

# A fused multiply-add would void the error bounds in src/geometry/orientation.h.
PG_CPPFLAGS = -Isrc -ffp-contract=off -MMD -MP

# GCC would pack a Vertex argument into a vector through the stack, and stall.
PG_CFLAGS = -std=gnu11 -fno-tree-slp-vectorize
SHLIB_LINK = -lgmp -lm
EXTRA_CLEAN = de9im.map de9im_proj.so $(PROJ_OBJS) $(ALL_OBJS:.o=.d)

# PGXS's own tracking of headers confuses files of one name in two folders.
override autodepend = no

# The JIT gains nothing from inlining these functions, so build no bitcode.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error PostgreSQL's development files were not found; see docs/install.md)
endif
include $(PGXS)

# The plain C folders use assert, which follows the server's Assert.
ifeq ($(findstring --enable-cassert,$(configure_args)),)
override CPPFLAGS += -DNDEBUG
endif

# From PostgreSQL 16 on, a library exports only its entry points, so its other
# names cannot clash with another library's.  On 15 the linker must be told.
ifeq ($(MAJORVERSION)-$(PORTNAME),15-linux)
override CFLAGS += -fno-semantic-interposition
SHLIB_LINK += -Wl,--version-script=de9im.map
$(shlib): de9im.map
endif

de9im.map: $(OBJS)
	{ echo '{ global: Pg_magic_func; _PG_*; pg_finfo_*;'; \
	  nm $^ | sed -n 's/.* T pg_finfo_\(.*\)/\1;/p'; \
	  echo 'local: *; };'; } > $@

$(ALL_OBJS): Makefile
-include $(ALL_OBJS:.o=.d)

# PROJ is slow to load, so it is linked into a library that is loaded on demand.
de9im_proj.so: $(PROJ_OBJS)
	$(CC) $(CFLAGS) -shared $^ $(LDFLAGS) $(LDFLAGS_SL) -lproj -o $@
install-proj: de9im_proj.so installdirs
	$(INSTALL_SHLIB) $< '$(DESTDIR)$(pkglibdir)/'
uninstall-proj:
	rm -f '$(DESTDIR)$(pkglibdir)/de9im_proj.so'
all: de9im_proj.so
install uninstall: %: %-proj
.PHONY: install-proj uninstall-proj

de9im--$(EXTVERSION).sql: TOPICS = src/install
de9im_postgis--$(EXTVERSION).sql: TOPICS = src/install/postgis
de9im--$(UPGRADE).sql: TOPICS = src/install/upgrade
de9im_postgis--$(UPGRADE).sql: TOPICS = src/install/upgrade/postgis
de9im: TOPICS = src/command

# Joins a folder's numbered files, which take in others as psql's \ir does.
JOIN_TOPICS = awk '$$1 == "\\ir" { if (system("cat $(TOPICS)/" $$2)) exit 1; next } \
	{ sub(/@VERSION@/, "$(EXTVERSION)"); print }' $(sort $(wildcard $(TOPICS)/[0-9]*)) > $@

$(DATA_built): $(wildcard src/install/*.sql src/install/*/*.sql src/install/*/*/*.sql)
	$(JOIN_TOPICS)

de9im: $(wildcard src/command/*)
	$(JOIN_TOPICS)
	chmod +x $@

EXTRAS_GOALS = $(addprefix extras-,all install uninstall installcheck clean)
all install uninstall installcheck clean: %: extras-%
extras-install: extras-all
$(EXTRAS_GOALS): extras-%:
	$(MAKE) -C extras/sparse_bytes PG_CONFIG='$(PG_CONFIG)' $*
.PHONY: $(EXTRAS_GOALS)

endif
