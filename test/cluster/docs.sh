#!/usr/bin/env bash
# Every SQL example in the documentation prints what its page says, and every
# source file and page that it names exists.

# shellcheck source=scripts/lib/cluster.sh
source "$(dirname "$0")/../../scripts/lib/cluster.sh"
cd "$ROOT" || exit

cluster_start main

# First, that the runner notices each way in which an example can be wrong.
cat >"$SCRATCH/wrong.md" <<'PAGE'
```sql
SELECT 1 AS right_output;
```

```text
 right_output
--------------
            1
(1 row)
```
```sql
SELECT 1 / 0 AS right_error;
-- ERROR: division by zero
```
```sql
SELECT 1 AS wrong_output;
```
```text
 wrong_output
--------------
            2
(1 row)
```
```sql
SELECT 1 / 0 AS unstated_error;
```
```sql
SELECT 1 AS missing_error;
-- ERROR: division by zero
```
PAGE
expect_equal "a page with three mistakes" "5 examples, 3 wrong" \
	"$(test/examples.sh "$SCRATCH/wrong.md" | tail -n 1)"

test/examples.sh ./*.md docs/*.md extras/*/README.md

# shellcheck disable=SC2016
expect_equal "files that are named but missing" "" "$(
	{
		grep --only-matching --no-filename --perl-regexp '`\Ksrc/[a-z0-9_/.]+(?=`)' ./*.md docs/*.md
		grep --only-matching --perl-regexp '\]\(\K[\w/.-]+(?=[#)])' ./*.md docs/*.md |
			sed -E 's|[^/]*:||'
	} | while read -r path; do [[ -e $path ]] || echo "$path"; done
)"
