# shellcheck shell=bash disable=SC2034,SC2154

# The two commands

# run_rules: prints the result, and sets the exit status.
run_rules() {
	say "Checking"
	sql <<<'CALL command.run_rules()'
	if [[ -v option[json] ]]; then
		sql <<<'SELECT jsonb_pretty(to_jsonb(array_agg(results))) FROM command.results'
	else
		sql --pset=format=aligned --pset=tuples_only=off --pset=footer=off <<<'TABLE command.results'
		sql <<<'TABLE command.first_faults'
	fi
	fault_status=$(sql <<<'SELECT sign(sum(faults)) FROM command.results')
}

# write_report FILE TITLE
write_report() {
	sql --set=title="$2" >"$work/report" <<<"SELECT de9im_report(title => :'title')"
	cp -- "$work/report" "$1"
	say "The report is in $1"
}

check() {
	local file=${operands[1]:-} name

	expect_arguments 'check FILE' layer rules snap report faults json
	[[ ! -v option[rules] || -r ${option[rules]} ]] || die "cannot read ${option[rules]}"
	for name in report faults; do
		[[ -v option[$name] ]] || continue
		[[ ! ${option[$name]} -ef $file && ! ${option[$name]} -ef ${option[rules]:-} ]] ||
			die "--$name would overwrite the input"
		[[ -w $(dirname -- "${option[$name]}") || -w ${option[$name]} ]] ||
			die "cannot write ${option[$name]}"
	done

	start_cluster "$installation"
	if [[ -v option[rules] ]]; then
		# A rule on the chosen layer may need another.
		load_file "$file" ''
		sql --set=file="${option[rules]}" --set=snap="${option[snap]:-0}" \
			--set=layer="${option[layer]:-}" <<-'SQL'
				\set rules `cat < :'file'`
				CALL command.import_rules(:'rules', :snap, :'layer')
			SQL
	else
		load_file "$file" "${option[layer]:-}"
		sql <<<"CALL command.add_usual_rules(${option[snap]:-0})"
	fi
	run_rules
	[[ ! -v option[report] ]] || write_report "${option[report]}" "Topology of ${file##*/}"
	[[ ! -v option[faults] ]] || write_faults "${option[faults]}"
	exit_status=$fault_status
}

repair() {
	local file=${operands[1]:-} output=${operands[2]:-} directory draft number counts part

	expect_arguments 'repair FILE OUTPUT' layer max-move
	[[ -v option[max-move] ]] || misuse "repair needs --max-move"
	[[ ! -e $output && ! -L $output ]] || die "$output exists, and is not overwritten"
	directory=$(realpath -- "$(dirname -- "$output")")
	[[ -d $directory && -w $directory ]] || die "cannot write $output"

	start_cluster "$installation"
	load_file "$file" "${option[layer]:-}"

	# The output appears only when it is whole.
	draft=$(mktemp --directory "$directory/.de9im.XXXXXX")
	temporaries+=("$draft")
	for number in "${!layers[@]}"; do
		say "Repairing ${layers[number]}"
		sql <<<"SELECT command.repair($number, ${option[max-move]})"
		write_layer "$number" "$draft/${output##*/}"
	done

	counts=$(sql <<<'SELECT row_count FROM command.layers ORDER BY 1')
	load_file "$draft/${output##*/}" ''
	[[ $(sql <<<'SELECT row_count FROM command.layers ORDER BY 1') == "$counts" ]] ||
		die "the format of $output cannot hold every layer and row; choose another, or one --layer"
	sql <<<"CALL command.add_repair_rules(${option[max-move]})"
	run_rules

	# A shapefile is several files.
	for part in "$draft"/*; do
		[[ ! -e $directory/${part##*/} ]] || die "$directory/${part##*/} exists, and is not overwritten"
	done
	mv --no-clobber --target-directory="$directory" -- "$draft"/*
	exit_status=$fault_status
}

main() {
	installation=$(dirname "$(realpath -- "$0")")
	parse_options "$@"
	case ${operands[0]:-} in
		check | repair) "${operands[0]}" ;;
		*) misuse "the commands are check and repair" ;;
	esac
}

# The demo takes in this file for its functions.
[[ ${BASH_SOURCE[0]} != "$0" ]] || main "$@"
