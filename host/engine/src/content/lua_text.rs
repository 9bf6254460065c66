//! Tells a script's code from its strings and comments, for what is read from a script before it runs.

/// The text without its comments.
pub fn without_comments(text: &str) -> String {
    pieces(text).map(|piece| if piece.starts_with("--") { " " } else { piece }).collect()
}

/// The text without its comments, and with each string empty.
pub fn bare_code(text: &str) -> String {
    let is_string = |piece: &str| piece.len() > 1 && piece.starts_with(['"', '\'', '[']);
    pieces(&without_comments(text)).map(|piece| if is_string(piece) { "\"\"" } else { piece }).collect()
}

/// Each string and comment whole, and all else by the character.
fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let length = match (rest.strip_prefix("--"), rest.chars().next()?) {
            (Some(comment), _) => {
                2 + long_bracket(comment).or_else(|| comment.find(['\n', '\r'])).unwrap_or(comment.len())
            }
            (None, quote @ ('"' | '\'')) => quoted(rest, quote),
            (None, first) => long_bracket(rest).unwrap_or(first.len_utf8()),
        };
        let piece;
        (piece, rest) = rest.split_at(length);
        Some(piece)
    })
}

/// The length of the `[==[ ... ]==]` that the text starts with.
fn long_bracket(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let level = inside.bytes().take_while(|&byte| byte == b'=').count();
    let body = inside[level..].strip_prefix('[')?;
    let closing = format!("]{}]", &inside[..level]);
    Some(body.find(&closing).map_or(text.len(), |at| at + 2 * closing.len()))
}

fn quoted(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let end = text[1..].find(|letter| {
        let closes = letter == quote && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        closes
    });
    end.map_or(text.len(), |at| at + 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_and_comments_are_told_from_code() {
        let text = "a = 'é--\\'' -- it's\nb[1] = [=[x]]]=] --[[ c\n]] d = \"\\\\\" e";
        assert_eq!(without_comments(text), "a = 'é--\\''  \nb[1] = [=[x]]]=]   d = \"\\\\\" e");
        assert_eq!(bare_code(text), "a = \"\"  \nb[1] = \"\"   d = \"\" e");
        assert_eq!(bare_code("a --[[ never closed"), "a  ");
    }
}
