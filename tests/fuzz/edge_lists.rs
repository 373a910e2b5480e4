use std::collections::BTreeSet;

use modelly::bounds::Weight;
use modelly::{EdgeList, Header};
use proptest::prelude::*;
use proptest::sample::select;

use crate::mutation::{Mutant, mutants};
use crate::{in_little_memory, seeded};

const LISTS: &[&str] = &[
    "\u{feff}Source,Target,Type,Weight\r\nann,bob,x,0.5\r\nbob,cy,x,2\r\n",
    "# who\n\n\"Lee, Ann\";\"Bob\";1\n% whom\n;\nBob;Cy Young;2e0\n",
    "  10   7.0 1\n7 300 2 \n\"10\" 300 3",
    "\ttarget\tsource\tkm\n0\tbob\tann\t1\n1\tcy\tbob\t2\n",
    "%%MatrixMarket matrix coordinate real symmetric\n% a note\n3 3 2\n2 1 0.5\n3 2 2\n",
    "<NUMBER OF NODES> 3\n<NUMBER OF LINKS> 1\n~\tinit_node\tterm_node\tlength\t;\n\t1\t2\t6\t;\n",
    "% sym positive\n% 2 3 3\n1 2 4\n2 3 5\n",
];
const WORDS: &[&str] = &["from", "to", "weight", "#", "\"\"", ".0"];

fn check<E: Weight>(text: &[u8], header: Header) {
    let lines = text.split(|byte| b"\r\n".contains(byte)).count();
    match in_little_memory(|| EdgeList::<E>::read_csv(text, header)) {
        Ok(list) => {
            let ends = list.edges().iter().flat_map(|&(from, to, _)| [from, to]);
            let names: BTreeSet<_> = list.names().iter().collect();
            assert_eq!(names.len(), list.names().len());
            assert!(ends.max().unwrap() < names.len());
            assert!((1..=lines).contains(&list.edges().len()));
        }
        Err(error) => assert!(error.line().is_none_or(|line| (1..=lines).contains(&line))),
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_list_gives_edges_between_its_names_or_an_error(
        Mutant(text) in mutants(LISTS, WORDS),
        header in select(&[Header::Detect, Header::Present, Header::Absent]),
    ) {
        check::<()>(&text, header);
        check::<f64>(&text, header);
    }
}
