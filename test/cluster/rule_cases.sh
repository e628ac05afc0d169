#!/usr/bin/env bash
# Clean and faulty layers for every named rule.  The counts of faults in
# test/qa/rules.tsv are model-labelled.

exec "$(dirname "$0")/../qa/cases" "$(dirname "$0")/../qa"
