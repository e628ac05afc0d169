-- One edit of a land register under a watched or enforced rule, beside a full
-- run; and a bulk load with and without watching.

-- Leaves one saved rule, named plots.
CREATE PROCEDURE guard_plots(rule text, layer regclass, how text)
	LANGUAGE plpgsql
	AS $$
BEGIN
	PERFORM de9im_drop_rule(name) FROM de9im_rules;
	PERFORM de9im_add_rule('plots', rule, layer);
	IF how = 'enforced' THEN
		PERFORM de9im_enforce('plots');
	ELSIF how = 'watched' THEN
		PERFORM de9im_watch('plots');
		PERFORM de9im_run('plots');
	END IF;
END
$$;

-- Cuts a plot along its diagonal.  The stride visits each plot once.
CREATE FUNCTION split_a_plot(count integer) RETURNS void
	LANGUAGE plpgsql
	AS $$
DECLARE
	chosen integer := nextval('splits') * 104729 % count;
	ring geometry := (SELECT ST_ExteriorRing(geom) FROM plots WHERE id = chosen);
BEGIN
	UPDATE plots SET geom = ST_MakePolygon(ST_RemovePoint(ring, 1)) WHERE id = chosen;
	INSERT INTO plots VALUES (count + chosen, ST_MakePolygon(ST_RemovePoint(ring, 3)));
END
$$;

INSERT INTO transactions (suite, name, setup, prelude, commands, repeats)
SELECT suite, format('edit_%s_%s_%s', name, how, size),
	format($$
		CREATE TABLE plots AS SELECT * FROM make_parcels(%s);
		ALTER TABLE plots ADD PRIMARY KEY (id);
		CREATE INDEX ON plots USING gist (geom);
		CREATE SEQUENCE splits
	$$, count),
	format($$CALL guard_plots(%L, 'plots', %L)$$, rule, how), format(commands, count), repeats
FROM (VALUES ('editing', '200k', 200000), ('editing_2m', '2m', 2000000)) s (suite, size, count),
	(VALUES ('overlap', 'must_not_overlap'), ('gaps', 'must_not_have_gaps')) r (name, rule),
	(VALUES ('full', 'SELECT de9im_run()', 2),
			('watched', 'SELECT split_a_plot(%s); SELECT de9im_run()', 300),
			('enforced', 'SELECT split_a_plot(%s)', 300)) h (how, commands, repeats)
WHERE size = '200k' OR how <> 'full'
ORDER BY count, name DESC;

-- Without an index the load is at its quickest, and watching costs the most.
INSERT INTO transactions (suite, name, setup, prelude, commands, repeats)
SELECT 'editing', format('load_%s_%s', layer, how), $$
		CREATE TABLE delivery AS SELECT * FROM make_parcels(200000);
		DO $do$ BEGIN
			EXECUTE format('COPY delivery TO %L', current_setting('data_directory') || '/delivery.tsv');
		END $do$;
		CREATE TABLE bare (LIKE delivery);
		CREATE TABLE indexed (LIKE delivery, PRIMARY KEY (id));
		CREATE INDEX ON indexed USING gist (geom)
	$$,
	format($$CALL guard_plots('must_not_overlap', %L, %L)$$, layer, how),
	format($$COPY %1$I FROM 'delivery.tsv'; TRUNCATE %1$I$$, layer), repeats
FROM (VALUES ('indexed', 2), ('bare', 8)) l (layer, repeats), unnest('{unwatched,watched}'::text[]) how;

CREATE FUNCTION time_of(trial text) RETURNS float8
	LANGUAGE sql
	RETURN (SELECT milliseconds FROM trials WHERE name = trial AND form = 'committed');

CREATE FUNCTION editing_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('Splitting one of 200,000 plots',
		'{rule,full run ms,edit ms,share,target,edit among 2M ms,growth,limit}',
		string_agg(table_row(rule || ', ' || how, figure(whole), figure(edit),
			'**1/' || figure(whole / edit) || '**', verdict('1/200', whole >= 200 * edit),
			figure(large), times(large / edit), CASE WHEN large > 0 THEN verdict('2×', large <= 2 * edit) END), ''
			ORDER BY rule DESC, how DESC))
	FROM unnest('{overlap,gaps}'::text[]) rule, unnest('{watched,enforced}'::text[]) how,
		time_of(format('edit_%s_full_200k', rule)) whole,
		time_of(format('edit_%s_%s_200k', rule, how)) edit,
		time_of(format('edit_%s_%s_2m', rule, how)) large
	WHERE edit IS NOT NULL;
END;

CREATE FUNCTION loading_section() RETURNS text
	LANGUAGE sql
BEGIN ATOMIC
	SELECT section('Loading 200,000 plots with COPY', '{table,unwatched ms,watched ms,ratio,limit}',
		string_agg(table_row(layer, figure(unwatched), figure(watched), times(watched / unwatched),
			verdict('1.5×', watched <= 1.5 * unwatched)), ''))
	FROM unnest('{indexed,bare}'::text[]) layer,
		time_of(format('load_%s_unwatched', layer)) unwatched,
		time_of(format('load_%s_watched', layer)) watched
	WHERE watched IS NOT NULL;
END;

INSERT INTO sections VALUES (55, 'SELECT editing_section()'), (56, 'SELECT loading_section()');
