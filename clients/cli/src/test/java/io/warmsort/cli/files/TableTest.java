package io.warmsort.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In these tables / ends a line, and > is a tab. */
class TableTest {
    private static String read(String table, String column, Boolean header, DecimalMark decimal) throws IOException {
        byte[] bytes = table.replace('/', '\n').replace('>', '\t').getBytes(UTF_8);
        var options = new TextOptions(column, header, decimal, "choose one");
        return TextTest.print(new Text(MemorySegment.ofArray(bytes)).read(true, null, options))
                .strip()
                .replace('\n', ' ');
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    3/1                                     |       | 3 1
                    price/3/1                               |       | 3 1
                    price,/3,/1,                            |       | 3 1
                    Report 2024//price/3/1                  |       | 3 1
                    `# Run 7/# x/3/1`                       |       | 3 1
                    `# Station 5, 2020/1,7/3,4`             | 2     | 7 4
                    sep=;/a;3/b;1                           | 2     | 3 1
                    a,3/b,1                                 | 2     | 3 1
                    id,price/a,3/b,1                        | 2     | 3 1
                    id>price/a, b>3/c; d>1                  | price | 3 1
                    ID , Price /a, 3/b, 1                   | price | 3 1
                    price,Price/9,3/9,1                     | Price | 3 1
                    `# id,price/0,3/1,1`                    | id    | 0 1
                    ,price/0,3/1,1                          | 2     | 3 1
                    id,price/a,3,/b,1,                      | price | 3 1
                    id,price,/a,3/b,1                       | price | 3 1
                    "id","price"/"a,""x""/y","3"/b, "1"     | price | 3 1
                    id,tags,price/a,x;y,3/b,x;z,1           | price | 3 1
                    Report//id,price/a,3/b,1                | 2     | 3 1
                    Report,/,/id,price/3,a/1,b              | 1     | 3 1
                    price/id,price/a,3/b,1                  | price | 3 1
                    Rows,2//id,price/a,3/b,1                | price | 3 1
                    sep=;/id;price/a;3/b;1                  | 2     | 3 1
                    id,price//a,3// /b,1/,/,//              | price | 3 1
                    film,n/a,1/b,2/Total Recall,3           | n     | 1 2 3
                    film,n/a,1/b,2/c,3/Total Recall,4       | n     | 1 2 3 4
                    id,price                                | price | ``
                    id,price/a,1e5/b,NaN/c,-inf/d,          | price | 100000.0 nan -inf nan
                    id,price/a,/,/c,9007199254740993        | price | nan nan 9007199254740993
                    price/3//""/1//                         |       | 3 nan nan 1
                    id;price/a;1,5/b;1,234/c;-2,5e3         | price | 1.5 1.234 -2500.0
                    1,5;2,5/3;4,25                          | 2     | 2.5 4.25
                    id;price/a;1.234/b;1.5                  | price | 1.234 1.5
                    id,price/a,"1,234"/b,"1,5"              | price | 1.234 1.5
                    price/1,5/2                             | price | 1.5 2.0
                    id,tags,price/1,x,5/2,"a; price; b",3   | price | 5 3
                    id,tags,price/1,a;price;b,5/2,x,3       | price | 5 3
                    price, in EUR/id;price/a;1,5/b;2,5      | price | 1.5 2.5
                    price/1,5/3,5                           | price | 1.5 3.5
                    n/1.200/950.000/12.000                  |       | 1.2 950.0 12.0
                    n/1.200/950/0.5                         |       | 1.2 950.0 0.5
                    n>sum/1.234>2,400.50/2.345>1,900.00     | n     | 1.234 2.345
                    ,mean,max/Bern,,/Lyon,1,2               | mean  | nan 1
                    firm,n/a,1/b,2/c,3/Total,9/d,4          | n     | 1 2 3 9 4
                    tag,n/#gpu,5/cpu,3                      | n     | 5 3
                    id,n/#REF!,5/2,3                        | n     | 5 3
                    text>n/"a/b">3/"c>d">1                  | n     | 3 1
                    """)
    void aColumnIsReadAsItsAuthorMeantIt(String table, String column, String numbers) throws IOException {
        assertThat(read(table, column, null, null)).isEqualTo(numbers);
        assertThat(read(table.replace("/", "\r\r/"), column, null, null)).isEqualTo(numbers);
        assertThat(read("\uFEFF" + table.replace("/", "\r/"), column, null, null))
                .isEqualTo(numbers);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    id,price/a,3                      |       | line 1: "id,price" has 2 columns: choose one
                    1,5/2,5                           |       | give --decimal comma
                    price/3/1,5                       |       | line 3: "1,5" has 2 cells, but line 1 has 1
                    Report/id,price/a,3               | cost  | line 2: "id,price" has no column named "cost"
                    price,price/1,2                   | price | has 2 columns named "price"
                    a,0/b,1                           | 0     | has no column 0: they count from 1 to 2
                    land,2024/a,1                     | 2024  | a name that is a number needs --header
                    id,2024/7,1                       | 2     | line 1: "id,2024" could be a header or data
                    ,price/0,3                        | 1     | could be a header or data
                    id,Sales 2024/a,3                 | 2     | "Sales 2024" is not a number (if it is a header, give --header)
                    a,"1,234.5"/b,3                   | 2     | line 1: "1,234.5" is ambiguous
                    a,3/id,price/b,1                  | price | line 1: "a,3" looks like data
                    id,price/,kg/a,3                  | 2     | line 2: "kg" is not a number
                    id,price/"a/b",3//c,NA            | price | line 5: "NA" is not a number
                    id,price/a,"3/4"                  | price | line 2: "3 4" is ambiguous
                    id,price/a,3/b,1,234              | price | line 3: "b,1,234" has 3 cells, but line 1 has 2
                    price,note/3,/1,234,              | price | line 3: "1,234," has 3 cells
                    price,id/3,a/1                    | price | line 3: "1" has 1 cell, but line 1 has 2
                    id,price/a,3/b,1/Total,4          | price | line 4: "Total,4" looks like a row of totals
                    i;n/a;3,5/b;/c;1/d;2/Sum EU;6,5   | n     | line 6: "Sum EU;6,5" looks like a row of totals
                    ,a,3/,Total,3                     | 3     | line 2: ",Total,3" looks like a row of totals
                    ,0/0,3.5/1,1.5                    | 2     | line 1: ",0" could be a header or data
                    n>rate/1.234>1,5/987>2,5          | n     | line 2: "1.234" could be thousands or a fraction
                    n;rate/987;1.5/1,234;2.5          | n     | line 3: "1,234" could be thousands or a fraction
                    price,id/3,"a/1,b                 | price | Unclosed quoted field at end of input (record starting at line 2)
                    id,price/a,987/b,"1,234"          | price | line 3: "1,234" is ambiguous: give --decimal comma
                    id;price/a;987/b;1.234            | price | line 3: "1.234" is ambiguous: give --decimal point
                    id;price/a;1,5/b;2.5              | price | line 3: "2.5" is ambiguous
                    id;price/a;1.234,5                | price | line 2: "1.234,5" is ambiguous
                    id,price/a,9007199254740993/b,.5  | price | line 2: "9007199254740993" would lose digits
                    //                                | price | it is empty
                    n>sum/1.234>2.400,50/2.345>1.900,00 | n   | line 2: "1.234" could be thousands or a fraction
                    n>sum/1.234>2,50 €/2.345>1,90 €   | n     | line 2: "1.234" could be thousands or a fraction
                    n;sum/1,234;2,400.50/2,345;9      | n     | line 2: "1,234" could be thousands or a fraction
                    n/950/1.234/12.000                |       | line 3: "1.234" could be thousands or a fraction
                    x/1,50/2,7/3,12                   | x     | line 2: "1,50" could be a fraction, or a row number
                    ,p,p/,mean,max/city,,/Bern,3,4    | mean  | line 3: "city,," could be more of the header
                    time,ratio,mass/s,,kg/1,0.5,3     | ratio | line 2: "s,,kg" could be more of the header
                    i,n/a,1/b,5/Total,6/Source: ONS,  | n     | line 4: "Total,6" looks like a row of totals
                    i,n/a,1/,/b,5/c,6/Total,12/Mean,4 | n     | line 6: "Total,12" looks like a row of totals
                    i,n/a,1//b,5/c,6/All,12           | n     | line 6: "All,12" looks like a row of totals
                    text>n/"Good>3/dull>2/fine">1/ok>0 | n    | looks like several rows inside one pair of quotes
                    `#run,7/#seed,42/1,5/3,4`         | 2     | line 1: "#run,7" looks like a comment
                    a,b/1,5/# 2,99/3,4                | b     | line 3: "# 2,99" looks like a comment
                    """)
    void doubtIsNamedWithItsLine(String table, String column, String message) {
        assertThatThrownBy(() -> read(table, column, null, null)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    id,2024/7,1          | 2    | true  |       | 1
                    id,2024/7,1          | 2    | false |       | 2024 1
                    '# x/3/1'            | 1    | true  |       | 3 1
                    land,2024/a,1        | 2024 | true  |       | 1
                    1,5/2,5              |      |       | COMMA | 1.5 2.5
                    1,5/2,25             | 1    |       | COMMA | 1.5 2.25
                    Preis/1,5/2          | 1    |       | COMMA | 1.5 2.0
                    n,x,y//b,,P/a,3,R    | 2    | true  |       | nan 3
                    '# id,n/0,3/1,1'     | 2    | true  |       | 3 1
                    id,price/a,"1,234"   | 2    |       | COMMA | 1.234
                    id;price/a;1.234     | 2    |       | POINT | 1.234
                    n/950/12.000         |      |       | POINT | 950.0 12.0
                    x/1,5/2,5            | x    |       | COMMA | 1.5 2.5
                    t,r/s,/1,0.5         | r    | true  |       | nan 0.5
                    ,0,1/0,5,30          | name:1 |     |       | 30
                    ,0,1/7,5,30          | position:1 | true |  | 7
                    1,2/7,5              | 2    | true  |       | 5
                    """)
    void optionsSettleTheDoubt(String table, String column, Boolean header, DecimalMark decimal, String numbers)
            throws IOException {
        assertThat(read(table, column, header, decimal)).isEqualTo(numbers);
    }

    @Test
    void optionsThatLeaveDoubtAreRefused() {
        assertThatThrownBy(() -> read(",0,1/0,5,30", "1", true, null))
                .hasMessageContaining("give name:1 or position:1");
        assertThatThrownBy(() -> read("k,v/5,1", "k", false, null)).hasMessageContaining("with --no-header");
    }

    @Test
    void aLongTableKeepsItsLineNumbers() {
        String table = "id,price/" + "\"a/b\",123456//".repeat(50_000) + "c,x";
        assertThatThrownBy(() -> read(table, "price", null, null)).hasMessage("line 150002: \"x\" is not a number");
    }
}
