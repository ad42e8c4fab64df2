package dev.tidemark.sql.parse;

import static dev.tidemark.sql.parse.Trees.expression;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tidemark.sql.tree.Expr;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '@', textBlock = """
        a or b and c;                          a or {b and c}
        a and b or c and d or e;               {a and b} or {c and d} or e
        not a and b;                           {not a} and b
        not a = b;                             not {a = b}
        not a in (1) or b;                     {not {a in {(1)}}} or b
        a + b * c - d;                         a + {b * c} - d
        a * b + c / d % e;                     {a * b} + {c / d % e}
        -a * b;                                {-a} * b
        -a::int;                               -{a::int}
        a || b + c;                            a || {b + c}
        `a` || b + c;                          `a` || b + c
        `a` div 2 + 1;                         {`a` div 2} + 1
        `a` | b & c ^ d;                       `a` | {{b & c} ^ d}
        a + 1 > b and c;                       {{a + 1} > b} and c
        a between b and c and d;               {a between b and c} and d
        a not between b + 1 and c or d;        {a not between {b + 1} and c} or d
        a = b is null;                         {a = b} is null
        a is not distinct from b + 1 and c;    {a is not distinct from {b + 1}} and c
        a || b like c escape '!' or d;         {{a || b} like c escape '!'} or d
        a not ilike any ('x', 'y');            a not ilike {any {('x', 'y')}}
        a !~* 'x' and b ~ 'y';                 {a !~* 'x'} and {b ~ 'y'}
        (a or b) and c;                        {({a or b})} and c
        v:a.b[0]::string;                      {{{v:a}.b}[0]}::string
        v:from::int + 1;                       {{v:from}::int} + 1
        `raw`:['a'][*];                        {`raw`:['a']}[*]
        j -> 'a' ->> 'b' = c;                  {j -> 'a' ->> 'b'} = c
        t at time zone 'UTC' > u;              {t at time zone 'UTC'} > u
        d - interval 1 day - interval '2' day; d - {interval 1 day} - {interval '2' day}
        case when a then b else c end + 1;     {case {when a then b} else c end} + 1
        position('a' in b || c);               position('a' in {b || c})
        """)
    void operatorsBindByPrecedence(String sql, String grouped) {
        assertThat(Trees.grouped(expression(sql), "select " + sql)).isEqualTo(grouped);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '@', textBlock = """
        dateadd(day, n, d);                                    n d
        datediff(`day`, d);                                    `day` d
        datediff(day, day, d);                                 day d
        date_trunc(month, d);                                  d
        date_trunc(unit, `d`);                                 unit `d`
        extract(year from d);                                  d
        last_day(d, week);                                     d
        trim(both x from y);                                   x y
        trim(leading);                                         leading
        substring(s from a for b);                             s a b
        transform(xs, x -> x.price * rate) || x;               xs rate x
        reduce(xs, 0, (acc, x) -> acc + x + y);                xs y
        filter(xs, x number(3, 0) -> x > low);                 xs low
        exists(`xs`, x -> x > 1);                              `xs`
        coalesce(payload -> 'a', b);                           payload b
        interval + date + end;                                 interval date end
        current_date - t.current_date;                         t.current_date
        sum(x) filter (where y) over (partition by p order by o); x y p o
        listagg(distinct x, ',') within group (order by y);    x y
        lag(x) ignore nulls over (order by o);                 x o
        cast(x as array<struct<a: int, `b`: decimal(3, 1)>>);  x
        x::timestamp(3) with time zone;                        x
        {'a': x, 'b': [y, 1]};                                 x y
        struct(`x` as a, y);                                   `x` y
        $limit + $1;                                           $1
        """)
    void onlyColumnsAreColumns(String sql, String columns) {
        assertThat(Trees.texts(expression(sql).find(Expr.Column.class), "select " + sql))
                .containsExactly(columns.split(" "));
    }

    @Test
    void stringsLoseTheirQuotesAndEscapes() {
        assertThat(Trees.parse("select 'it''s', 'a\\'b\\n\\u00e9', $$x'\\n$$").find(Expr.Literal.class))
                .extracting(Expr.Literal::value)
                .containsExactly("it's", "a'b\né", "x'\\n");
        assertThat(Trees.parse("select r'\\d', \"a\" 'b' from `t`").find(Expr.Literal.class))
                .extracting(Expr.Literal::value)
                .containsExactly("\\d", "ab");
    }

    @Test
    void castsOfEverySpellingNameTheirType() {
        String sql = "select a::DOUBLE precision, try_cast(b as decimal(3, 1)), date '2024-01-31', c::text[]";
        assertThat(Trees.parse(sql).find(Expr.Cast.class))
                .extracting(cast -> cast.type().name(), Expr.Cast::orNull)
                .containsExactly(
                        tuple("double precision", false),
                        tuple("decimal", true),
                        tuple("date", false),
                        tuple("array", false));
    }

    @Test
    void bracketsHoldAQueryOnlyWhenAllOfThemIsOne() {
        assertThat(expression("((select 1) + 2)")).isInstanceOf(Expr.Bracketed.class);
        assertThat(expression("((select 1) union (select 2))")).isInstanceOf(Expr.Subquery.class);
        assertThat(expression("((select 1), 2)")).isInstanceOf(Expr.Tuple.class);
    }

    @Test
    void nullSafeComparisonsAreOneOperator() {
        assertThat(Trees.parse("select a <=> b, a is not distinct from b, a is distinct from `b`")
                        .find(Expr.Comparison.class))
                .extracting(Expr.Comparison::operator)
                .containsExactly(Expr.Comparing.NOT_DISTINCT, Expr.Comparing.NOT_DISTINCT, Expr.Comparing.DISTINCT);
    }

    @Test
    void conjunctsLookThroughBracketsButNotThroughOr() {
        String sql = "(a and (b or c)) and ((d))";
        assertThat(Trees.texts(expression(sql).conjuncts(), "select " + sql)).containsExactly("a", "b or c", "d");
    }
}
