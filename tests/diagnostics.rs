//! What the compiler says about each mistake in `ui/`. After changing a message, run this with
//! `TRYBUILD=overwrite` and read the difference.

#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
