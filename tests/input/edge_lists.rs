use std::io::{self, Read};

use modelly::bounds::Weight;
use modelly::{EdgeFormat, EdgeList, EdgeListError, Header};

use crate::assert_refused;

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
        ",caller,callee\n0,ann,bob\n1,bob,cy\n2,ann,cy\n",
        "\"\",\"caller\",\"callee\"\n\"1\",\"ann\",\"bob\"\n\"2\",\"bob\",\"cy\"\n\"3\",\"ann\",\"cy\"\n",
        ",0,1\n0,10,7\n1,7,300\n2,10,300\n",
        "edge_id,from_node,to_node\n100,10,7\n101,7,300\n102,10,300\n",
        "edge_id,a,b\n100,10,7\n101,7,300\n102,10,300\n",
        "t,i,j\n20,10,7\n40,7,300\n60,10,300\n",
        "# Nodes: 3 Edges: 3\n# FromNodeId\tToNodeId\n10\t7\n7\t300\n10\t300\n",
        "#source target\nann bob\nbob cy\nann cy\n",
        "Friends, by year\nsource,target\nann,bob\nbob,cy\nsource,target\nann,cy\n",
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
        "u,v,key,length\na,b,0,0.5\nb,c,0,2\n",
        "from,to,km,remarks\na,b,0.5,\nb,c,2,steep\n",
        "a;b;0,5\nb;c;2\n",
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
            .contains("could be a header or a row")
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
fn columns_that_are_in_doubt_are_named_or_refused() {
    let stamped = "20 10 7\n40 7 300\n";
    assert_refused(read::<()>(stamped), None, "`1`, `2`, `3`; say which two");
    for format in [
        EdgeFormat::new().ends("2", "3"),
        EdgeFormat::new().columns(["t", "i", "j"]),
    ] {
        assert_eq!(
            format.parse::<()>(stamped).unwrap().names(),
            ["10", "7", "300"]
        );
    }
    assert_refused(
        read::<()>("when,caller,callee\n1,a,b\n"),
        None,
        "say which two",
    );
    assert_refused(
        read::<f64>("id,caller,callee\n1,5,6\n"),
        None,
        "say which two",
    );
    assert_refused(
        read::<f64>("t,i,j\n20,10,7\n"),
        None,
        "say which is the weight",
    );
    let roads = "from,to,km,minutes\na,b,4,6\n";
    assert_refused(read::<f64>(roads), None, "say which is the weight");
    let weight = |name| EdgeFormat::new().weight(name).parse::<u32>(roads);
    assert_eq!(weight("Minutes").unwrap().edges(), [(0, 1, 6)]);
    assert_refused(weight("miles"), None, "no column is named `miles`");
}

#[test]
fn nodes_may_have_the_names_of_columns() {
    assert_eq!(read::<()>("u,v\nv,w\ni,j\n").unwrap().edges().len(), 3);
    assert_eq!(read::<()>("a,b\ni,j\nb,i\n").unwrap().edges().len(), 3);
    assert_eq!(
        read::<()>("07,7\n7,NA\n").unwrap().names(),
        ["07", "7", "NA"]
    );
}

#[test]
fn a_row_that_starts_with_a_hash_is_never_dropped_unasked() {
    let text = "source,target\nann,#rust\n#rust,#python\n# the rest\nbob,ann\n";
    assert_refused(read::<()>(text), Some(3), "could be a comment or a row");
    assert_refused(
        read::<()>("#rust,#python\nann,#rust\nbob,ann\n"),
        Some(1),
        "a comment or a row",
    );
    let edges = |are_comments, text| {
        EdgeFormat::new()
            .comments(are_comments)
            .parse::<()>(text)
            .unwrap()
            .edges()
            .len()
    };
    assert_eq!(edges(true, text), 2);
    assert_eq!(edges(false, "source,target\nann,#rust\n#rust,#python\n"), 2);
    assert_eq!(
        read::<()>("source,target\n\"#rust\",ann\n")
            .unwrap()
            .names()[0],
        "#rust"
    );
    assert_refused(
        read::<()>("source,target\n#N/A,bob\n"),
        Some(2),
        "expected the id of a node",
    );
}

#[test]
fn matrix_market_declares_its_nodes_and_its_size_is_no_edge() {
    let text =
        "%%MatrixMarket matrix coordinate real general\n% a note\n4 4 2\n2 1 1.500\n3\t2 -2\n";
    let list = read::<f64>(text).unwrap();
    assert_eq!(list.names(), ["1", "2", "3", "4"]);
    assert_eq!(list.edges(), [(1, 0, 1.5), (2, 1, -2.0)]);
    assert_eq!(read::<()>(text).unwrap().edges().len(), 2);
    for (from, to, line, words) in [
        ("4 4 2", "4 4 3", None, "declares 3 edges, but has 2"),
        ("4 4 2", "4 5 2", Some(3), "different sets of nodes"),
        ("4 4 2", "4000000000 4000000000 2", None, "far more nodes"),
        ("2 1 1.5", "2 9 1.5", Some(4), "nodes from 1 to 4"),
        ("coordinate", "array", Some(1), "no list of edges"),
    ] {
        assert_refused(read::<f64>(&text.replace(from, to)), line, words);
    }
}

#[test]
fn tntp_and_konect_have_their_own_columns() {
    let tntp = "<NUMBER OF ZONES> 3\t\n<NUMBER OF NODES> 3\n<NUMBER OF LINKS> 2\n<END OF METADATA>\n\n\
                ~ \tInit node \tTerm node \tCapacity \tFree Flow Time \t;\n\t1\t3\t900.250\t6\t;\n\t3\t1\t800\t7\t;\n";
    assert_eq!(read::<()>(tntp).unwrap().edges(), [(0, 2, ()), (2, 0, ())]);
    assert_refused(
        read::<f64>(tntp),
        None,
        "`Capacity`, `Free Flow Time`; say which is the weight",
    );
    let times = EdgeFormat::new()
        .weight("free_flow_time")
        .parse::<f64>(tntp);
    assert_eq!(times.unwrap().edges(), [(0, 2, 6.0), (2, 0, 7.0)]);

    let konect = "% asym positive\n% 2 3 3\n5 6 2 1700000000\n6 7 4 1700000060\n";
    assert_eq!(read::<u8>(konect).unwrap().edges(), [(0, 1, 2), (1, 2, 4)]);
    assert_refused(
        read::<()>(&konect.replace("asym", "bip")),
        Some(1),
        "different sets of nodes",
    );
}

#[test]
fn mistakes_get_their_line_and_cause() {
    for (text, line, words) in [
        (
            "# title\r\n\r\na,b,1\r\nb,c,1\r\nc\r\n",
            Some(5),
            "column `2` is empty",
        ),
        (
            "a b 1\nMary Ann b 1\nb c 1\n",
            Some(2),
            "4 cells, but the table has 3",
        ),
        ("\nfriends\na,b,1\nb,c,1\n", Some(2), "column `2` is empty"),
        ("a,b,1\n\n,b,1\n", Some(3), "column `1` is empty"),
        ("a,b,1\nb,c,NaN\n", Some(2), "`NaN` in column `3`"),
        ("source,target,weight\n", None, "there are no edges"),
        ("", None, "the file is empty"),
        ("1,2\n", None, "no column for the weight"),
        ("1\n2\n", None, "an edge needs two ids"),
        ("a,b,1\n\"b,c,1\nc,d,1\n", Some(2), "never closed"),
    ] {
        assert_refused(read::<f64>(text), line, words);
    }
}

#[test]
fn a_line_that_never_ends_is_refused() {
    let endless = b"a,b\n".chain(io::repeat(b'c'));
    assert_refused(
        EdgeList::<()>::read_csv(endless, Header::Absent),
        None,
        "over the limit of 1 MiB",
    );
}
