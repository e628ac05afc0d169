# The targets that PGXS does not provide.  docs/testing.md describes them.

.PHONY: $(TASKS)

# Through the environment, a file's name stays text whatever it holds.
override DATA := $(value DATA)
export DATA

bench:
	@bench/run "$$DATA"
