# The targets that PGXS does not provide.  CONTRIBUTING.md describes them.

.PHONY: $(TASKS)
.NOTPARALLEL:

# Through the environment, a file's name stays text whatever it holds.  It goes
# under another name, since PGXS would install whatever DATA names.
export DE9IM_DATA := $(value DATA)
unexport DATA

test lint dist deb fixtures:
	@scripts/$@

demo:
	@scripts/demo/run "$$DE9IM_DATA"

soak fuzz:
	@test/$@.sh

bench:
	@bench/run "$$DE9IM_DATA"
