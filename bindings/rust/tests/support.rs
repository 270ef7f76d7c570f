use std::sync::{Mutex, PoisonError};

pub fn from_hex(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|i| u8::from_str_radix(&hex[i..i + 2], 16).unwrap()).collect()
}

/// One JSON object of a file of vectors. It holds no other object, and no escaped quote.
pub struct Case(String);

impl Case {
    pub fn text(&self, key: &str) -> &str {
        let (_, rest) = self.0.split_once(&format!("\"{key}\":")).expect(key);
        rest.split([',', '}']).next().unwrap().trim().trim_matches('"')
    }

    pub fn bytes(&self, key: &str) -> Vec<u8> {
        from_hex(self.text(key))
    }

    pub fn array<const N: usize>(&self, key: &str) -> [u8; N] {
        self.bytes(key).try_into().unwrap()
    }

    pub fn flag(&self, key: &str) -> bool {
        self.text(key).parse().unwrap()
    }
}

pub fn vectors(name: &str) -> Vec<Case> {
    let text = std::fs::read_to_string(format!("tests/vectors/{name}.json")).unwrap();
    let (_, list) = text.split_once("\"cases\":").unwrap();
    let cases: Vec<_> = list.split('{').skip(1).map(|object| Case(object.into())).collect();
    assert!(!cases.is_empty());
    cases
}

/// The choice of back end is the whole process's, so those who make it take turns.
pub fn on_each_backend(mut test: impl FnMut()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    assert_eq!(rung::backend_names().last(), Some("portable32"));
    for name in rung::backend_names() {
        rung::backend_select(name).unwrap();
        assert_eq!(rung::backend(), name);
        test();
    }
}
