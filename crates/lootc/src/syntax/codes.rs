//! The mistakes that this stage reports.

crate::diagnostic::codes! {
    ENCODING = Error "encoding",
    SYNTAX = Error "syntax",
    UNCLOSED = Error "unclosed",
    COMMENT_STYLE = Error "comment-style",
    AMBIGUOUS_NUMBER = Error "ambiguous-number",
    AMBIGUOUS_RANGE = Error "ambiguous-range",
    KEYWORD_AS_NAME = Error "keyword-as-name",
    BAD_CHARACTER = Error "bad-character",
    BAND_SHAPE = Error "band-shape",
    TEXT_LIMIT = Error "text-limit",
}
