# The targets that PGXS does not provide.  CONTRIBUTING.md describes them.

.PHONY: $(TASKS)
.NOTPARALLEL:

# Through the environment, a file's name stays text whatever it holds.
override DATA := $(value DATA)
export DATA

test lint dist deb fixtures:
	@scripts/$@

demo:
	@scripts/demo/run "$$DATA"

soak fuzz:
	@test/$@.sh

bench:
	@bench/run "$$DATA"
