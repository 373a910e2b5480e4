use std::io::{self, Read};

use modelly::bounds::Weight;
use modelly::{EdgeList, EdgeListError, Header};
use proptest::prelude::*;

use crate::seeded;

fn read<E: Weight>(text: &str) -> Result<EdgeList<E>, EdgeListError> {
    EdgeList::read_csv(text.as_bytes(), Header::Detect)
}

#[test]
fn lists_load_alike_however_they_were_saved() {
    for text in [
        "ann,bob\nbob,cy\nann,cy\n",
        "\u{feff}Source,Target\r\nann,bob\r\nbob,cy\r\nann,cy",
        "# who, \"knows\n\nann;bob\n% whom\n;\nbob;cy\n  \nann;cy\n",
        "from\tto\nann\tbob\nbob\tcy\nann\tcy\n",
        "  ann   bob\nbob cy  \nann cy\n",
        "ann , bob,\nbob, cy,\nann, cy,\n",
        "\"Lee, Ann\";\"Bob\"\nBob;Cy Young\n\"Lee, Ann\";Cy Young\n",
        "\"ann\", \"bob\"\n\"bob\", \"cy\"\n\"ann\", \"cy\"\n",
        "10 7\n7 300\n10 300\n",
        "10,7.0\n7,300.0\n10,300.0\n",
        "ego,alter\n10,7\n7,300\n10,300\n",
        ",target,source\n0,bob,ann\n1,cy,bob\n2,cy,ann\n",
    ] {
        let list = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(
            list.edges(),
            [(0, 1, ()), (1, 2, ()), (0, 2, ())],
            "{text:?}"
        );
        let names = list.names();
        assert!(
            ["ann", "Lee, Ann", "10"].contains(&&*names[0]) && names.len() == 3,
            "{names:?}"
        );
    }
}

#[test]
fn weights_come_third_or_by_name() {
    for text in [
        "a b 0.5\nb c 2\n",
        "one,other,km\na,b,0.5\nb,c,2e0\n",
        "Source,Target,Type,Weight\na,b,Directed,0.5\nb,c,Directed,2.0\n",
    ] {
        assert_eq!(
            read::<f64>(text).unwrap().edges(),
            [(0, 1, 0.5), (1, 2, 2.0)]
        );
    }
}

#[test]
fn a_doubtful_first_row_is_for_the_caller_to_settle() {
    let text = "person,friend\nann,bob\n";
    assert!(
        read::<()>(text)
            .unwrap_err()
            .to_string()
            .contains("could be a header or an edge")
    );
    let edges = |header| {
        EdgeList::<()>::read_csv(text.as_bytes(), header)
            .unwrap()
            .edges()
            .len()
    };
    assert_eq!([Header::Present, Header::Absent].map(edges), [1, 2]);
}

#[test]
fn mistakes_get_their_line_and_cause() {
    for (text, message) in [
        (
            "# title\r\n\r\na,b,1\r\nc\r\n",
            "line 4: there are 1 fields, but 3 on line 3",
        ),
        ("a b 1\nMary Ann b 1\n", "line 2: there are 4 fields"),
        ("\nfriends\na,b,1\n", "line 2: an edge needs two ids"),
        ("a,b,1\n\n,b,1\n", "line 3: an id is empty"),
        ("a;b;1\nb;c;0,5\n", "line 2: the weight is `0,5`"),
        ("a,b,1\nb,c,NaN\n", "line 2: the weight is `NaN`"),
        ("source,target\n", "line 1: there are no edges"),
        ("1,2\n", "line 1: the weight is ``"),
        (
            "a,b,1\n\"b,c,1\nc,d,1\n",
            "line 2: a field holds a line break",
        ),
        (
            "from,to,w\na,b,1\nfrom,to,w\n",
            "line 3: the header comes again",
        ),
    ] {
        let error = read::<f64>(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
    let error = EdgeList::<()>::read_csv(&b"a,b\nb,Jos\xe9\n"[..], Header::Absent).unwrap_err();
    assert!(error.line() == 2 && error.to_string().contains("UTF-8"));
}

#[test]
fn a_line_that_never_ends_is_refused() {
    let endless = b"a,b\n".chain(io::repeat(b'c'));
    let error = EdgeList::<()>::read_csv(endless, Header::Absent).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("line 2: the line is over the limit of 1 MiB")
    );
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn any_text_gives_a_list_or_one_of_its_lines(text in "(from|to|weight|[ab1#\",; \t\r\n\u{feff}]){0,24}") {
        match read::<()>(&text) {
            Ok(list) => prop_assert!(list.edges().iter().all(|&(a, b, ())| a.max(b) < list.names().len())),
            Err(error) => prop_assert!((1..=text.lines().count().max(1)).contains(&error.line())),
        }
    }
}
