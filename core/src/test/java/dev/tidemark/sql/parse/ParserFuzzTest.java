package dev.tidemark.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ParserFuzzTest {
    private static final int CASES = Integer.getInteger("tidemark.fuzz.cases", 20_000);
    private static final List<String> SEEDS = """
        with recursive r ( n ) as ( select 1 union all select n + 1 from r ) select * from r order by n desc limit 3
        select distinct t . * exclude ( a ) rename b as c , v : x [ 0 ] :: int from t , lateral flatten ( input => v ) f
        select case when a between 1 and 2 then 'x' else null end y from t left join u on t . a = u . a where not b in ( 1 , 2 )
        select sum ( a ) filter ( where b ) over ( partition by c order by d rows between 1 preceding and current row ) from t
        select transform ( xs , x -> x * 2 ) , cast ( a as array < int > ) from t lateral view outer explode ( xs ) e as x
        select a from ( values ( 1 ) , ( 2 ) ) v ( a ) pivot ( max ( a ) for b in ( 1 , 2 ) ) p group by rollup ( a ) having a > 1
        select dateadd ( day , - 1 , d ) - interval '1' day , { 'k' : [ 1 ] } from t sample ( 1 ) qualify exists ( select 1 )
        select trim ( both 'x' from a ) , b like any ( 'x' ) from t unpivot ( v for n in ( a ) ) window w as ( order by a ) ;
        """.lines().toList();
    private static final List<String> NOISE =
            List.of("'", "\"", "`", "$$", "/*", "*/", "--", "\\", "\n", "\0", "é", "\ud83d", "r'", "1e", ".5", "$");

    @Test
    void mutatedQueriesGiveASoundTreeOrARefusal() {
        Random random = new Random(1);
        int parsed = 0;
        for (int i = 0; i < CASES; i++) {
            parsed += ParserFuzzTarget.parses(mutant(random), random.nextBoolean() ? Trees.SNOWFLAKE : Trees.DATABRICKS)
                    ? 1
                    : 0;
        }
        assertThat(parsed).as("mutants that parse").isBetween(CASES / 20, CASES * 19 / 20);
    }

    @Test
    void theSeedsAreValid() {
        assertThat(SEEDS).allMatch(seed -> ParserFuzzTarget.parses(seed, Trees.SNOWFLAKE));
    }

    private static String mutant(Random random) {
        List<String> tokens = new ArrayList<>(anySeed(random));
        for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
            int at = random.nextInt(tokens.size());
            List<String> donor = anySeed(random);
            int from = random.nextInt(donor.size());
            switch (random.nextInt(5)) {
                case 0 -> tokens.set(at, "");
                case 1 -> tokens.set(at, donor.get(from));
                case 2 -> tokens.addAll(at, donor.subList(from, Math.min(donor.size(), from + 1 + random.nextInt(6))));
                case 3 -> tokens.subList(at + 1, tokens.size()).clear();
                default -> tokens.set(at, tokens.get(at) + NOISE.get(random.nextInt(NOISE.size())));
            }
        }
        return String.join(" ", tokens);
    }

    private static List<String> anySeed(Random random) {
        return List.of(SEEDS.get(random.nextInt(SEEDS.size())).split(" "));
    }
}
