//! Signatures on many attributes, of which the holder shows only some.
