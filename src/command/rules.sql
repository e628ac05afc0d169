-- Rules, and what is shown of their runs

-- For all layers, or those of these dimensions.
CREATE TABLE command.rules (name text, rule text, dimensions integer[], is_usual boolean, is_repaired boolean,
	is_near_miss boolean);
INSERT INTO command.rules VALUES
	('valid shapes', 'must_be_valid', NULL, true, true, false),
	('no shared points', 'must_be_disjoint', '{0}', true, false, false),
	('no overlaps', 'must_not_overlap', '{1}', true, false, false),
	('no dangles', 'must_not_have_dangles', '{1}', true, false, false),
	('no overshoots', 'must_not_have_overshoots', '{1}', false, true, true),
	('no undershoots', 'must_not_have_undershoots', '{1}', false, true, true),
	('no overlaps', 'must_not_overlap', '{2}', true, true, false),
	('no gaps', 'must_not_have_gaps', '{2}', true, false, false),
	('no narrow gaps', 'must_not_have_narrow_gaps', '{2}', false, true, true),
	('matching vertices', 'must_have_matching_vertices', '{1,2}', false, true, false);

CREATE VIEW command.suited_rules AS
SELECT concat_ws(': ', CASE WHEN (SELECT count(*) FROM command.layers) > 1 THEN layers.name END, rules.name) AS name,
	rule, relation, units, is_usual, is_repaired, is_near_miss
FROM command.layers JOIN command.rules ON dimensions IS NULL OR dimension = ANY (dimensions);

CREATE PROCEDURE command.add_usual_rules(snap float8) LANGUAGE sql AS $$
	SELECT count(de9im_add_rule(name, rule, relation, snap => snap, units => units)::text)
	FROM command.suited_rules WHERE is_usual;
$$;

CREATE PROCEDURE command.add_repair_rules(max_move float8) LANGUAGE sql AS $$
	SELECT count(de9im_add_rule(name, rule, relation, units => units,
		tolerance => CASE WHEN is_near_miss THEN max_move ELSE 0 END)::text)
	FROM command.suited_rules WHERE is_repaired AND (max_move > 0 OR NOT is_near_miss);
$$;

-- The layer that a rule names, as the file or a database spells it.
CREATE FUNCTION command.find_layer(wanted text, OUT layer command.layers) LANGUAGE plpgsql AS $$
BEGIN
	SELECT * INTO layer FROM command.layers
	WHERE lower(name) = lower(btrim(wanted))
		OR lower(wanted) ~ ('^("[^"]+"|\w+)\.' || regexp_replace(lower(quote_ident(name)), '\W', '\\\&', 'g') || '$')
		OR wanted = quote_ident(name)
	ORDER BY name <> wanted, number LIMIT 1;
	IF NOT FOUND THEN
		RAISE 'a rule names the layer "%", which the file lacks', wanted
			USING DETAIL = (SELECT 'Its layers are: ' || string_agg(name, ', ' ORDER BY number) FROM command.layers);
	END IF;
END
$$;

-- With only_layer, rules on other layers are left out.  A rule's own snap wins.
CREATE PROCEDURE command.import_rules(file text, snap float8, only_layer text) LANGUAGE plpgsql AS $$
DECLARE
	rules jsonb := ltrim(file, U&'\FEFF');
	rule jsonb;
	layer command.layers;
BEGIN
	FOR place IN REVERSE jsonb_array_length(jsonb_path_query_array(rules, 'strict $[*]', silent => true)) - 1 .. 0 LOOP
		rule := rules -> place;
		CONTINUE WHEN rule ->> 'layer' IS NULL;
		layer := command.find_layer(rule ->> 'layer');
		IF only_layer <> '' AND layer.number <> (command.find_layer(only_layer)).number THEN
			rules := rules - place;
			CONTINUE;
		END IF;
		rule := rule - '{watched,enforced}'::text[] || jsonb_build_object('layer', layer.relation);
		IF rule ->> 'other' IS NOT NULL THEN
			rule := rule || jsonb_build_object('other', (command.find_layer(rule ->> 'other')).relation);
		END IF;
		IF snap > 0 AND rule ->> 'snap' IS NULL THEN
			IF layer.units IS NOT NULL AND rule ->> 'units' IS NULL AND rule ->> 'tolerance' <> '0' THEN
				RAISE 'rule "%" has a tolerance in degrees, but --snap is in metres', rule ->> 'name'
					USING HINT = 'Give the rule "units": "metres", or a snap of its own.';
			END IF;
			rule := rule || jsonb_build_object('snap', snap, 'units', coalesce(rule ->> 'units', layer.units));
		END IF;
		rules := jsonb_set(rules, ARRAY[place::text], rule);
	END LOOP;
	PERFORM de9im_import_rules(rules);
END
$$;

CREATE TABLE command.results AS SELECT * FROM de9im_run();

-- A rule that is run by name raises its error, so none is passed over.
CREATE PROCEDURE command.run_rules() LANGUAGE plpgsql AS $$
BEGIN
	INSERT INTO command.results
	SELECT run.* FROM (SELECT name FROM de9im_rules ORDER BY name) AS rule, de9im_run(rule.name) AS run;
	IF NOT FOUND THEN
		RAISE 'there is no rule to run';
	END IF;
END
$$;

-- Bad rows are faults under every rule, so they are listed together.
CREATE VIEW command.first_faults AS
SELECT format(E'%s:\n%s%s\n', heading, string_agg('  ' || message, E'\n' ORDER BY place) FILTER (WHERE place <= 5),
	E'\n  and ' || nullif(greatest(count(*) - 5, 0), 0) || ' more')
FROM (
	SELECT *, row_number() OVER (PARTITION BY heading ORDER BY nearest_distance, reach DESC NULLS LAST, fault_id) AS place
	FROM (
		SELECT rule_name, message, nearest_distance, reach, fault_id FROM de9im_faults WHERE NOT accepted AND NOT is_bad_row
		UNION ALL
		SELECT 'bad rows', message, NULL, NULL, min(fault_id) FROM de9im_faults WHERE NOT accepted AND is_bad_row GROUP BY message
	) AS faults (heading)) AS listed
GROUP BY heading ORDER BY heading;

-- A GIS layer has one kind of shape and one CRS.
CREATE VIEW command.fault_layers AS
SELECT concat_ws('_', kind, CASE WHEN count(*) OVER (PARTITION BY kind) > 1 THEN srid END), type,
	coalesce(srtext, 'NONE'), format('SELECT * FROM de9im_fault_%s WHERE srid = %s', kind, srid)
FROM (VALUES ('points', 'MULTIPOINT'), ('lines', 'MULTILINESTRING'), ('areas', 'MULTIPOLYGON')) AS kinds (kind, type),
	(SELECT DISTINCT coalesce(srid, 0) AS srid FROM command.layers) AS srids LEFT JOIN spatial_ref_sys USING (srid)
UNION ALL
SELECT 'without_location', 'NONE', 'NONE',
	'SELECT fault_id, rule_name, id, other_id, message, accepted FROM de9im_faults WHERE location IS NULL'
WHERE EXISTS (SELECT FROM de9im_faults WHERE location IS NULL);
