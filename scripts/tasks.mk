# The targets that PGXS does not provide.  CONTRIBUTING.md describes them.

.PHONY: $(TASKS)
.NOTPARALLEL:

# Through the environment, a file's name stays text whatever it holds.  It goes
# under another name, since PGXS would install whatever DATA names.
export DE9IM_DATA := $(value DATA)
export DE9IM_LAYER := $(value LAYER)
unexport DATA LAYER

test lint dist deb fixtures:
	@scripts/$@

demo:
	@scripts/demo/run "$$DE9IM_DATA" "$$DE9IM_LAYER"

soak fuzz:
	@test/$@.sh

bench:
	@bench/run "$$DE9IM_DATA"
