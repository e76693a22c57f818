//! Reads from a Java class file whether the JVM can start it (JVM specification, chapter 4).

struct Reader<'a>(&'a [u8]);

/// `None` if it is no class file.
pub fn has_main(class: &[u8]) -> Option<bool> {
    let mut reader = Reader(class.get(8..)?);
    let count = reader.number(2)?;
    // Only the texts of the constant pool matter. It is numbered from 1.
    let mut texts: Vec<&[u8]> = vec![b""];
    while texts.len() < count {
        let tag = reader.number(1)?;
        let length = match tag {
            1 => reader.number(2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        texts.push(reader.bytes(length)?);
        if matches!(tag, 5 | 6) {
            texts.push(b"");
        }
    }
    reader.bytes(6)?;
    let interfaces = reader.number(2)?;
    reader.bytes(2 * interfaces)?;
    let _fields = reader.members()?;
    let is_main = |&(name, descriptor): &(usize, usize)| {
        let signature = texts.get(name).copied().zip(texts.get(descriptor).copied());
        // From JDK 25 on, `main` needs no parameter.
        matches!(signature, Some((b"main", b"([Ljava/lang/String;)V" | b"()V")))
    };
    Some(reader.members()?.iter().any(is_main))
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, length: usize) -> Option<&'a [u8]> {
        self.0.split_off(..length)
    }

    fn number(&mut self, length: usize) -> Option<usize> {
        Some(self.bytes(length)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The fields or the methods, each as the numbers of its name and of its descriptor.
    fn members(&mut self) -> Option<Vec<(usize, usize)>> {
        let mut members = Vec::new();
        for _ in 0..self.number(2)? {
            self.bytes(2)?;
            members.push((self.number(2)?, self.number(2)?));
            for _attribute in 0..self.number(2)? {
                self.bytes(2)?;
                let length = self.number(4)?;
                self.bytes(length)?;
            }
        }
        Some(members)
    }
}
