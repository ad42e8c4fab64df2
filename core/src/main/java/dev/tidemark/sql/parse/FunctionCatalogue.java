package dev.tidemark.sql.parse;

import java.util.Map;
import java.util.stream.Collectors;

/** The names of built-in functions by kind. Those that read a table, a file, a service or a model are left out. */
final class FunctionCatalogue {
    private static final String NUMBERS = """
        abs acos acosh asin asinh atan atan2 atanh bin bit_count bit_get bit_reverse bitand bitnot bitor
        bitshiftleft bitshiftright bitxor bround cbrt ceil ceiling conv cos cosh cot csc degrees div div0 div0null e
        exp expm1 factorial floor getbit haversine hypot isnan ln log log10 log1p log2 mod nanvl negative pi pmod
        positive pow power radians rint round sec shiftleft shiftright shiftrightunsigned sign signum sin sinh sqrt
        square tan tanh trunc truncate try_add try_divide try_mod try_multiply try_subtract width_bucket\
        """;
    private static final String CONDITIONS = """
        booland boolnot boolor boolxor coalesce decode equal_null greatest greatest_ignore_nulls if iff ifnull
        isnotnull isnull least least_ignore_nulls nullif nullifzero nvl nvl2 regr_valx regr_valy zeroifnull\
        """;
    private static final String TEXT = """
        ascii base64 base64_decode_binary base64_decode_string base64_encode bit_length btrim char char_length
        character_length charindex chr collate collation compress concat concat_ws contains crc32 decompress_binary
        decompress_string editdistance elt encode endswith find_in_set format format_number format_string hash hex
        hex_decode_binary hex_decode_string hex_encode ilike initcap insert instr jarowinkler_similarity lcase left
        len length levenshtein like locate lower lpad ltrim luhn_check mask md5 md5_binary md5_hex
        md5_number_lower64 md5_number_upper64 octet_length overlay parse_ip parse_url position printf quote_ident
        quote_literal regexp regexp_count regexp_extract regexp_extract_all regexp_instr regexp_like regexp_match
        regexp_replace regexp_split_to_array regexp_substr regexp_substr_all repeat replace reverse right rlike rpad
        rtrim rtrimmed_length sentences sha sha1 sha1_binary sha1_hex sha2 sha256 sha2_binary sha2_hex soundex
        soundex_p123 space split split_part starts_with startswith string_to_array strpos strtok strtok_to_array
        substr substring substring_index translate trim try_base64_decode_binary try_base64_decode_string
        try_hex_decode_binary try_hex_decode_string try_parse_url try_url_decode ucase unbase64 unhex unicode upper
        url_decode url_encode xxhash64\
        """;
    private static final String TIMES = """
        add_months convert_timezone date date_add date_diff date_format date_from_parts date_from_unix_date
        date_part date_sub date_trunc dateadd datediff datefromparts datepart day dayname dayofmonth dayofweek
        dayofweekiso dayofyear extract from_unixtime from_utc_timestamp hour last_day make_date make_dt_interval
        make_interval make_time make_timestamp make_timestamp_ltz make_timestamp_ntz make_ym_interval minute month
        monthname months_between next_day previous_day quarter second time time_from_parts time_slice timeadd
        timediff timefromparts timestamp timestamp_from_parts timestamp_ltz_from_parts timestamp_micros
        timestamp_millis timestamp_ntz_from_parts timestamp_seconds timestamp_tz_from_parts timestampadd
        timestampdiff timestampfromparts timezone to_unix_timestamp to_utc_timestamp try_make_timestamp unix_date
        unix_micros unix_millis unix_seconds unix_timestamp week weekday weekiso weekofyear year yearofweek
        yearofweekiso\
        """;
    private static final String CONVERSIONS = """
        as_array as_binary as_boolean as_char as_date as_decimal as_double as_integer as_number as_object as_real
        as_time as_timestamp_ltz as_timestamp_ntz as_timestamp_tz as_varchar bigint binary boolean decimal double
        float int is_array is_binary is_boolean is_char is_date is_date_value is_decimal is_double is_integer
        is_null_value is_object is_real is_time is_timestamp_ltz is_timestamp_ntz is_timestamp_tz is_varchar
        smallint string tinyint to_array to_binary to_boolean to_char to_date to_decimal to_double to_number
        to_numeric to_object to_time to_timestamp to_timestamp_ltz to_timestamp_ntz to_timestamp_tz to_varchar
        to_variant try_to_binary try_to_boolean try_to_date try_to_decimal try_to_double try_to_number
        try_to_numeric try_to_time try_to_timestamp try_to_timestamp_ltz try_to_timestamp_ntz try_to_timestamp_tz
        typeof\
        """;
    private static final String COLLECTIONS = """
        aggregate array array_append array_cat array_compact array_construct array_construct_compact array_contains
        array_distinct array_except array_flatten array_generate_range array_insert array_intersect
        array_intersection array_join array_length array_max array_min array_position array_prepend array_remove
        array_remove_at array_repeat array_reverse array_size array_slice array_sort array_to_string array_union
        arrays_overlap arrays_to_object arrays_zip cardinality check_json check_xml element_at exists filter forall
        from_csv from_json from_xml get get_ignore_case get_json_object get_path is_variant_null json_array_length
        json_build_array json_build_object json_extract_path json_extract_path_text json_object_keys
        jsonb_array_length jsonb_build_array jsonb_build_object jsonb_extract_path jsonb_extract_path_text map
        map_cat map_concat map_contains_key map_delete map_entries map_filter map_from_arrays map_from_entries
        map_insert map_keys map_pick map_size map_values map_zip_with named_struct object_construct
        object_construct_keep_null object_delete object_insert object_keys object_pick parse_json parse_xml reduce
        schema_of_json schema_of_variant sequence size slice sort_array str_to_map strip_null_value struct to_csv
        to_json to_jsonb to_xml transform transform_keys transform_values try_element_at try_parse_json
        try_variant_get variant_get vector_cosine_similarity vector_inner_product vector_l1_distance
        vector_l2_distance xmlget xpath xpath_boolean xpath_double xpath_int xpath_long xpath_string zip_with\
        """;
    private static final String PLACES = """
        h3_cell_to_boundary h3_cell_to_parent h3_cell_to_point h3_h3tostring h3_latlng_to_cell
        h3_latlng_to_cell_string h3_longlatash3 h3_longlatash3string h3_point_to_cell h3_point_to_cell_string
        h3_toparent st_area st_asbinary st_asewkb st_asewkt st_asgeojson st_astext st_aswkb st_aswkt st_azimuth
        st_buffer st_centroid st_contains st_coveredby st_covers st_difference st_dimension st_disjoint st_distance
        st_dwithin st_endpoint st_envelope st_geogfromtext st_geogfromwkb st_geogfromwkt st_geographyfromwkb
        st_geographyfromwkt st_geohash st_geometryfromwkb st_geometryfromwkt st_geomfromgeojson st_geomfromtext
        st_geomfromwkb st_geomfromwkt st_intersection st_intersects st_isvalid st_length st_makegeompoint
        st_makeline st_makepoint st_makepolygon st_npoints st_perimeter st_point st_pointn st_setsrid st_simplify
        st_srid st_startpoint st_transform st_within st_x st_xmax st_xmin st_y st_ymax st_ymin to_geography
        to_geometry try_to_geography try_to_geometry\
        """;
    private static final String AGGREGATES = """
        any any_value approx_count_distinct approx_percentile approx_top_k approximate_count_distinct array_agg
        array_union_agg array_unique_agg arrayagg avg bit_and bit_or bit_xor bitand_agg bitor_agg bitxor_agg
        bool_and bool_or booland_agg boolor_agg boolxor_agg collect_list collect_set corr count count_if covar_pop
        covar_samp every first grouping grouping_id hash_agg histogram_numeric hll hll_accumulate hll_combine
        hll_sketch_agg hll_union_agg json_agg jsonb_agg kurtosis last listagg max max_by mean median min min_by
        minhash mode object_agg percentile percentile_approx percentile_cont percentile_disc regr_avgx regr_avgy
        regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy skew skewness some st_union_agg std
        stddev stddev_pop stddev_samp string_agg sum try_avg try_sum var_pop var_samp variance variance_pop
        variance_samp\
        """;
    private static final String WINDOWS = """
        conditional_change_event conditional_true_event cume_dist dense_rank first_value lag last_value lead
        nth_value ntile percent_rank rank ratio_to_report row_number\
        """;
    private static final String GENERATORS = """
        explode explode_outer flatten generate_series generator inline inline_outer json_array_elements
        json_array_elements_text json_each json_each_text json_tuple jsonb_array_elements jsonb_array_elements_text
        jsonb_each jsonb_each_text posexplode posexplode_outer range regexp_matches regexp_split_to_table
        split_to_table stack strtok_split_to_table unnest variant_explode variant_explode_outer\
        """;
    private static final String CLOCKS = """
        clock_timestamp curdate current_date current_time current_timestamp getdate localtime localtimestamp now
        statement_timestamp sysdate systimestamp transaction_timestamp\
        """;
    private static final String CHANCES = """
        aes_encrypt encrypt gen_random_uuid input_file_block_length input_file_block_start input_file_name
        monotonically_increasing_id nextval normal rand randn random randstr seq1 seq2 seq4 seq8 shuffle
        spark_partition_id uniform uuid uuid_generate_v4 uuid_string zipf\
        """;
    private static final String SESSIONS = """
        current_account current_account_name current_catalog current_client current_database current_metastore
        current_region current_role current_schema current_session current_statement current_timezone
        current_transaction current_user current_version current_warehouse getvariable invoker_role
        is_account_group_member is_member is_role_in_session last_query_id session_user user version\
        """;

    private FunctionCatalogue() {}

    static Map<String, FunctionKind> kinds() {
        Map<FunctionKind, String> names = Map.of(
                FunctionKind.SCALAR,
                        String.join(" ", NUMBERS, CONDITIONS, TEXT, TIMES, CONVERSIONS, COLLECTIONS, PLACES),
                FunctionKind.AGGREGATE, AGGREGATES,
                FunctionKind.WINDOW, WINDOWS,
                FunctionKind.GENERATOR, GENERATORS,
                FunctionKind.CLOCK, CLOCKS,
                FunctionKind.CHANCE, CHANCES,
                FunctionKind.SESSION, SESSIONS);
        return names.entrySet().stream()
                .flatMap(kind -> Keywords.words(kind.getValue()).stream().map(name -> Map.entry(name, kind.getKey())))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
