use super::*;

/// All that a reader can see of the result.
fn seen(text: &str, wanted: Option<Wanted>, piece_len: usize) -> String {
    match Csv::read(text.as_bytes().into(), Format::default(), wanted, |_| Ok(()), |_, _| piece_len)
    {
        Ok(csv) => {
            format!("{:?} {:?} {:?} {:?}", csv.table, csv.notes, csv.lines, csv.why_text)
        }
        Err(error) => error.to_string(),
    }
}

#[test]
fn where_a_file_is_cut_makes_no_difference() {
    // Past the sample, so that only the pieces see what comes late.
    let long = |late: &str| format!("a,b\n{}{late}", "1,2\n".repeat(200));
    for (text, expected) in [
        ("a,b\n1,\"x\n2,y\n\"\"\n\"\n\n3,z\n".into(), "[2, 7]"),
        ("a,b\n1,\"\n\"\n2,\"\n\"\n3,\"\n\"".into(), "[2, 4, 6]"),
        ("a;b\n1.500;x\n2;y\n2,5;z\n".into(), "1500.0"),
        ("a,b\n-0,x\n2.5,y\n".into(), "-0.0"),
        ("a,b\n9007199254740993,x\n2.5,y\n".into(), "line 2 has `9007199254740993`"),
        ("a,b\n9007199254740993,x\n2.5,y\nlots,z\n007,z".into(), "line 4 has `lots`"),
        ("a,b,\n1,NA,\nnan,-,\n3,x,\nTotal,NA,\n".into(), "2 cell(s) such as `NA` on line 2"),
        ("a;b\n1;x\n1,500;y\n".into(), "line 3 has `1,500`, which could be thousands"),
        (long("3\n4,\"5\n"), "line 202 has 1 field(s)"),
        (long("3,\"4\n5,6\n"), "line 202: a quote opens and never closes"),
    ] {
        expect(&text, None, expected);
    }
}

fn expect(text: &str, wanted: Option<Wanted>, expected: &str) {
    let whole = seen(text, wanted, usize::MAX);
    assert!(whole.contains(expected), "{text:?} gives {whole}");
    for piece_len in 1..24 {
        assert_eq!(seen(text, wanted, piece_len), whole, "{text:?} in pieces of {piece_len}");
    }
}

const K_AND_V: Option<Wanted> = Some(Wanted { key: "k", others: Others::One("v") });

#[test]
fn line_ends_are_kept_inside_quotes_and_counted_once() {
    for end in ["\r\n", "\r", "\n"] {
        let text = "k,v\n\"a\nb\",1\n\nc ,\n\"d\",\"3\"\n".replace('\n', end);
        expect(&text, None, &format!("\"a{}b\",\n  \"c\",\n  \"d\"", end.escape_debug()));
        expect(&text, None, "1,\n  null,\n  3,");
        expect(&text, None, "[2, 5, 6]");
        expect(&format!("sep=|{end}k|v{end}a,b|1"), None, "\"a,b\"");
    }
}

#[test]
fn keys_that_are_one_number_stay_apart() {
    for (first, second) in [
        ("1,2", "1,20"),
        ("1.1", "1.10"),
        ("1", "1.0"),
        ("1000", "1e3"),
        ("1000", "1 000"),
        ("44", "+44"),
        ("0", "-0"),
        ("0.0", "-0.0"),
        ("0.1", "0.100000000000000001"),
        ("1e400", "2e400"),
    ] {
        let text = format!("x,k,v\na,\"{first}\",1\nb,7,2\nc,,3\nd,\"{second}\",4\n");
        expect(&text, K_AND_V, &format!("{first:?},\n  \"7\",\n  null,\n  {second:?},"));
        expect(&text, K_AND_V, &format!("`{first}` on line 2 and `{second}` on line 5"));
    }
    // A missing key is not a zero, and one spelling is no clash.
    expect("k,v\n1.50,1\n,2\n0,3\n1.50,4\n", K_AND_V, "1.5,\n  null,\n  0.0,\n  1.5,");
    let same = Some(Wanted { key: "k", others: Others::One("k") });
    expect("k\n1\n1.0\n", same, "1.0,\n  1.0,");
    expect("k\n1\n1.0\n", same, "count as one");
}

#[test]
fn a_column_that_is_not_read_still_shows_the_decimal_mark() {
    expect("x;k;v\n1;a;1.500\n2,5;b;2\n", K_AND_V, "1500,\n  2,");
}

#[test]
fn the_rows_of_r_have_names() {
    for text in [
        "\"k\" \"v\"\n\"1\" \"a,b\" 5\n\"2\" \"c,d\" NA\n",
        "\"k\" \"v\"\n\"Mazda RX4\" \"a,b\" 5\n\"Valiant\" \"c,d\" NA\n",
        "\"k\",\"v\"\n\"1\",\"a,b\",5\n\"4\",\"c,d\",NA\n",
        "k\tv\nfirst\ta,b\t5\nsecond\tc,d\tNA\n",
    ] {
        expect(text, K_AND_V, "\"a,b\",\n  \"c,d\",\n], PrimitiveArray<Int64>\n[\n  5,\n  null,");
        let all = Some(Wanted { key: "k", others: Others::AllBut(&[]) });
        assert!(!seen(text, all, usize::MAX).contains("name: \"row.names\""));
        expect(text, None, "name: \"row.names\"");
    }
    expect("\"x\"\n\"1\" 5\n", None, "name: \"x\", data_type: Int64");
}

#[test]
fn other_long_rows_have_no_names() {
    let too_long = "line 2 has 3 field(s), and line 1 has 2";
    expect("k,v\n1,2,5\n2,3,5\n", None, too_long);
    expect("\"k\",\"v\"\n\"a\",2,5\n\"b\",3,5\n", None, too_long);
    expect("k\tv\na\t2\t5\na\t3\t5\n", None, too_long);
    expect("Rain\nk\tv\na\t1\nb\t2\n", K_AND_V, "line 1 is taken for a title");
    expect("k\tv\na\t1\t\nb\t2\t\n", K_AND_V, "\"a\",\n  \"b\"");
}

#[test]
fn an_encoding_is_guessed_and_named() {
    use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
    for (encoding, cities) in [
        (WINDOWS_1252, ["Köln", "Oslo"]),
        (WINDOWS_1252, ["Besançon", "Málaga"]),
        (WINDOWS_1252, ["£5", "20°"]),
        (SHIFT_JIS, ["東京", "大阪"]),
        (GBK, ["北京", "上海"]),
        // The first of these is also UTF-8.
        (GBK, ["洛阳", "上海"]),
        (EUC_KR, ["서울", "부산"]),
        (WINDOWS_1251, ["Москва", "Казань"]),
    ] {
        let text = format!("city,rain\n{},1\n{},2\n{0},3\n", cities[0], cities[1]);
        let csv = Csv::parse(&encoding.encode(&text).0, Options::default()).unwrap();
        let found = csv.table.column(0).as_string::<i32>();
        assert_eq!([found.value(0), found.value(1)], cities, "{:?}", csv.notes);
        assert!(csv.notes[0].contains(encoding.name()), "{:?}", csv.notes);
    }
}

#[test]
fn the_size_is_checked_before_any_row_is_read() {
    let refuse = |size: Size| bail!("{} by {}", size.rows, size.columns);
    let text = format!("k,x,v\n{}\"", "1,2,3\n".repeat(300));
    let result = Csv::read(text.as_bytes().into(), Format::default(), K_AND_V, refuse, |_, _| 64);
    assert_eq!(result.err().unwrap().to_string(), "301 by 2");
}
