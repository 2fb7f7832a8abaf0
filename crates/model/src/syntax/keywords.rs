//! The words that start a directive, with their help for hovers, completions and messages.

/// A word that may follow `#@`.
pub struct Keyword {
    pub word: &'static str,
    pub example: &'static str,
    pub meaning: &'static str,
}

pub const KEYWORDS: [Keyword; 7] = [
    Keyword {
        word: "pin",
        example: "#@ pin A=1, B=0",
        meaning: "Holds nodes at values in hovers, hints, lenses and analyses, but not in checks \
            or calibration.",
    },
    Keyword {
        word: "fixed",
        example: "#@ fixed NAME: A=1, B=0",
        meaning: "Checks that some fixed point has these values, and names it as a target for \
            driver sets.",
    },
    Keyword {
        word: "expect",
        example: "#@ expect all A | B when C=1",
        meaning: "Checks `all`, `some` or `no` fixed points against an expression, or checks their \
            number.",
    },
    Keyword {
        word: "data",
        example: "#@ data \"course.csv\"",
        meaning: "Names a MIDAS table of time courses to calibrate against.",
    },
    Keyword {
        word: "network",
        example: "#@ network \"prior.sif\"",
        meaning: "Declares the edges of a SIF file.",
    },
    Keyword {
        word: "set",
        example: "#@ set steps=20",
        meaning: "Gives settings their values. A flag of the same name overrides each.",
    },
    Keyword {
        word: "allow",
        example: "#@ allow constant-rule",
        meaning: "Silences a lint up to and on the next rule, or in the whole file from above the \
            header.",
    },
];
