/// An arena's lines with their numbers, as [`Error::in_arena`](crate::Error::in_arena) takes them,
/// whichever way the lines end.
///
/// ```
/// let lines: Vec<_> = cabinet_sdk::numbered_lines("a\r\nb\rc\n").collect();
/// assert_eq!(lines, [(1, "a"), (2, "b"), (3, "c")]);
/// ```
pub fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}
