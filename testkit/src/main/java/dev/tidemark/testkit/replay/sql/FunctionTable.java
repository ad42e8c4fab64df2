package dev.tidemark.testkit.replay.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The functions that DuckDB lacks or understands otherwise, as templates. A line is {@code names/arity = template},
 * where {@code *} is any arity, {@code $1} an argument and {@code $*} all of them.
 */
final class FunctionTable {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$([1-9*])");
    // any_value may give any row's value. The least one is a fair choice, and the same in a rebuild.
    private static final String COMMON = """
        any_value/1 = min($1)
        iff if/3 = (case when $1 then $2 else $3 end)
        nvl ifnull/2 = coalesce($*)
        nvl2/3 = (case when ($1) is not null then $2 else $3 end)
        zeroifnull/1 = coalesce($1, 0)
        nullifzero/1 = nullif($1, 0)
        equal_null/2 = (($1) is not distinct from ($2))
        isnull/1 = (($1) is null)
        isnotnull/1 = (($1) is not null)
        div0/2 = (case when ($2) = 0 then 0 else ($1) / ($2) end)
        div0null/2 = (case when coalesce($2, 0) = 0 then 0 else ($1) / ($2) end)
        try_divide/2 = (($1) / nullif($2, 0))
        square/1 = pow($1, 2)
        pmod/2 = (((($1) % ($2)) + ($2)) % ($2))
        log/2 = (ln($2) / ln($1))
        truncate/* = trunc($*)
        rand random/* = random()
        uuid uuid_string/0 = cast(uuid() as varchar)
        md5 md5_hex/1 = md5(cast($1 as varchar))
        sha sha1/1 = sha1(cast($1 as varchar))
        sha2/* = sha256(cast($1 as varchar))
        hash xxhash64/* = cast(hash($*) >> 1 as bigint)
        lower lcase/1 = lower(cast($1 as varchar))
        upper ucase/1 = upper(cast($1 as varchar))
        len length char_length/1 = length(cast($1 as varchar))
        left/2 = left(cast($1 as varchar), $2)
        right/2 = right(cast($1 as varchar), $2)
        substr substring/2 = substring(cast($1 as varchar), $2)
        substr substring/3 = substring(cast($1 as varchar), $2, $3)
        lpad/3 = lpad(cast($1 as varchar), cast($2 as int), $3)
        rpad/3 = rpad(cast($1 as varchar), cast($2 as int), $3)
        replace/2 = replace($1, $2, '')
        initcap/1 = array_to_string([upper(w[1]) || lower(w[2:]) for w in string_split($1, ' ')], ' ')
        charindex locate position/2 = strpos($2, $1)
        startswith/2 = starts_with($*)
        endswith/2 = ends_with($*)
        regexp_replace/2 = regexp_replace($1, $2, '', 'g')
        regexp_replace/3 = regexp_replace($*, 'g')
        regexp_substr/2 = nullif(regexp_extract($*), '')
        regexp_count/2 = len(regexp_extract_all($*))
        to_varchar to_char string/1 = cast($1 as varchar)
        to_number to_decimal to_numeric int bigint/1 = cast($1 as bigint)
        to_number to_decimal to_numeric/3 = cast($1 as decimal($2, $3))
        try_to_number try_to_decimal try_to_numeric/1 = try_cast($1 as bigint)
        try_to_number try_to_decimal try_to_numeric/3 = try_cast($1 as decimal($2, $3))
        to_double double float/1 = cast($1 as double)
        try_to_double/1 = try_cast($1 as double)
        to_boolean boolean/1 = cast($1 as boolean)
        try_to_boolean/1 = try_cast($1 as boolean)
        to_date date/1 = cast($1 as date)
        try_to_date/1 = try_cast($1 as date)
        to_time time/1 = cast($1 as time)
        timestamp/1 = cast($1 as timestamp)
        date_from_parts datefromparts/3 = cast(make_date($1, 1, 1) + to_months(cast(($2) - 1 as int)) + to_days(cast(($3) - 1 as int)) as date)
        time_from_parts/3 = make_time($*)
        timestamp_from_parts timestamp_ntz_from_parts/6 = make_timestamp($*)
        timestamp_from_parts timestamp_ntz_from_parts/2 = (($1) + ($2))
        date_add dateadd/2 = (cast($1 as date) + cast($2 as int))
        date_sub/2 = (cast($1 as date) - cast($2 as int))
        datediff date_diff/2 = date_diff('day', cast($2 as date), cast($1 as date))
        months_between/2 = date_diff('month', $2, $1)
        unix_timestamp to_unix_timestamp unix_seconds/1 = cast(epoch(cast($1 as timestamp)) as bigint)
        unix_millis/1 = epoch_ms($1)
        timestamp_millis/1 = epoch_ms($1)
        timestamp_seconds from_unixtime/1 = make_timestamp(cast($1 as bigint) * 1000000)
        convert_timezone/2 = timezone($1, timezone('UTC', cast($2 as timestamp)))
        convert_timezone/3 = timezone($2, timezone($1, cast($3 as timestamp)))
        from_utc_timestamp/2 = timezone($2, timezone('UTC', cast($1 as timestamp)))
        to_utc_timestamp/2 = timezone('UTC', timezone($2, cast($1 as timestamp)))
        dayofweekiso/1 = isodow($1)
        weekiso/1 = week($1)
        monthname/1 = strftime($1, '%b')
        dayname/1 = strftime($1, '%a')
        count_if/1 = count(case when $1 then 1 end)
        boolor_agg some/1 = bool_or($1)
        booland_agg every/1 = bool_and($1)
        approx_percentile percentile_approx/* = quantile_disc($1, $2)
        percentile/2 = quantile_cont($*)
        approx_count_distinct hll/1 = count(distinct $1)
        listagg/1 = string_agg($1, '')
        collect_list/1 = list($1)
        collect_set array_unique_agg/1 = list(distinct $1 order by $1)
        array array_construct/* = list_value($*)
        sort_array array_sort/1 = list_sort($1)
        array_join/2 = array_to_string($*)
        size array_size cardinality/1 = json_array_length(cast($1 as json))
        explode/1 = unnest($1)
        sequence/* = generate_series($*)
        parse_json/1 = cast($1 as json)
        try_parse_json/1 = try_cast($1 as json)
        to_variant/1 = to_json($1)
        object_construct object_construct_keep_null/* = json_object($*)
        get_json_object/2 = json_extract_string($*)
        get_path json_extract_path_text/2 = json_extract_string($1, '$.' || $2)
        st_makepoint st_point/2 = ('POINT(' || ($1) || ' ' || ($2) || ')')
        """;
    private static final String CLASSIC = """
        add_months/2 = cast_to_type(($1) + to_months(cast($2 as int)), $1)
        regexp_like rlike/2 = regexp_full_match($*)
        array_contains/2 = list_contains($2, $1)
        get/2 = json_extract_string(cast($1 as json), $2)
        """;
    private static final String HIVE = """
        add_months/2 = cast(cast($1 as date) + to_months(cast($2 as int)) as date)
        regexp_like rlike regexp/2 = regexp_matches($*)
        regexp_extract/2 = regexp_extract($*, 1)
        split/2 = string_split_regex($*)
        dayofweek/1 = (dayofweek($1) + 1)
        weekday/1 = (isodow($1) - 1)
        log/1 = ln($1)
        element_at try_element_at/2 = ($1)[$2]
        transform/2 = list_transform($*)
        filter/2 = list_filter($*)
        """;
    private static final Map<Family, Map<String, String>> TEMPLATES =
            Map.of(Family.CLASSIC, parse(COMMON + CLASSIC), Family.HIVE, parse(COMMON + HIVE));

    private FunctionTable() {}

    /** The call in DuckDB's terms, given its translated arguments; empty when the table has no line for it. */
    static Optional<String> apply(Family family, String name, List<String> arguments) {
        Map<String, String> templates = Objects.requireNonNull(TEMPLATES.get(family));
        return Optional.ofNullable(templates.getOrDefault(name + "/" + arguments.size(), templates.get(name + "/*")))
                .map(template -> PLACEHOLDER
                        .matcher(template)
                        .replaceAll(match -> Matcher.quoteReplacement(argument(match.group(1), arguments))));
    }

    private static String argument(String placeholder, List<String> arguments) {
        if (placeholder.equals("*")) {
            return String.join(", ", arguments);
        }
        int index = Integer.parseInt(placeholder) - 1;
        return index < arguments.size() ? arguments.get(index) : "";
    }

    private static Map<String, String> parse(String table) {
        Map<String, String> templates = new HashMap<>();
        table.lines().forEach(line -> {
            int slash = line.indexOf('/');
            int equals = line.indexOf(" = ");
            for (String name : line.substring(0, slash).split(" ", -1)) {
                templates.put(name + line.substring(slash, equals), line.substring(equals + 3));
            }
        });
        return Map.copyOf(templates);
    }
}
