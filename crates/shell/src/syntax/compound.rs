//! Compound commands: subshells, groups, conditionals, loops and functions.

use std::rc::Rc;

use super::parser::Parser;
use super::{Body, List, Part, Pipeline, RawWord, Separator, Stage};

impl Parser<'_> {
    /// Reads a compound command if one is next.
    pub(super) fn compound(&mut self) -> Option<Body> {
        self.skip_blanks();
        if self.at_arithmetic() {
            self.balanced(b'(', b')');
            return Some(test_of(Vec::new()));
        }
        if self.eat("(") {
            return Some(Body::Subshell(self.list_until(")")));
        }
        let keyword = self.keyword();
        let read: fn(&mut Self) -> Body = match keyword {
            "{" => |parser| Body::Group(parser.list_until("}")),
            "[[" => Self::condition,
            "if" => Self::conditional,
            "while" | "until" => {
                |parser| Body::Branches(vec![parser.list_until("do"), parser.list_until("done")])
            }
            "for" | "select" => Self::for_loop,
            "case" => Self::case,
            "function" => Self::named_function,
            _ => return None,
        };
        self.eat_keyword(keyword);
        Some(read(self))
    }

    /// Tells `((n += 1))` from `((cd a; make) | tee log)` by how the first bracket closes.
    fn at_arithmetic(&self) -> bool {
        const LOOK_AHEAD: usize = 256;
        let Some(inner) = self.rest.strip_prefix("((") else {
            return false;
        };
        let mut open = 1;
        let closing = inner.bytes().take(LOOK_AHEAD).position(|byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        });
        closing.is_some_and(|index| inner[index..].starts_with("))"))
    }

    pub(super) fn list_until(&mut self, closer: &str) -> List {
        let list = self.list();
        self.expect(closer);
        list
    }

    /// Inside `[[ ]]`, operators are plain words.
    fn condition(&mut self) -> Body {
        let mut words = Vec::new();
        loop {
            self.skip_lines();
            if self.eat_keyword("]]") {
                break;
            }
            if self.rest.is_empty() {
                self.fail();
                break;
            }
            match self.word() {
                Some(word) => words.push(word),
                None => self.rest = self.rest.get(1..).unwrap_or_default(),
            }
        }
        test_of(words)
    }

    fn conditional(&mut self) -> Body {
        let mut lists = vec![self.list_until("then"), self.list()];
        while self.eat_keyword("elif") {
            lists.extend([self.list_until("then"), self.list()]);
        }
        if self.eat_keyword("else") {
            lists.push(self.list());
        }
        self.expect("fi");
        Body::Branches(lists)
    }

    fn for_loop(&mut self) -> Body {
        let name = if self.rest.starts_with("((") {
            self.balanced(b'(', b')');
            String::new()
        } else {
            self.name()
        };
        self.skip_lines();
        let mut values = Vec::new();
        if self.eat_keyword("in") {
            while let Some(word) = self.word() {
                values.push(word);
                self.skip_blanks();
            }
        }
        self.eat(";");
        self.skip_lines();
        self.expect("do");
        let body = self.list_until("done");
        Body::For { name, values, body }
    }

    fn case(&mut self) -> Body {
        let mut lists = vec![only(test_of(self.word().into_iter().collect()))];
        self.skip_lines();
        self.expect("in");
        self.skip_lines();
        while !self.rest.is_empty() && self.keyword() != "esac" {
            self.eat("(");
            self.skip_blanks();
            while self.word().is_some() || self.eat("|") {
                self.skip_blanks();
            }
            self.expect(")");
            lists.push(self.list());
            let _ = self.eat(";;&") || self.eat(";;") || self.eat(";&");
            self.skip_lines();
        }
        self.expect("esac");
        Body::Branches(lists)
    }

    fn named_function(&mut self) -> Body {
        let name = self.name();
        self.skip_blanks();
        self.eat("()");
        self.function(&name)
    }

    pub(super) fn function(&mut self, name: &str) -> Body {
        self.skip_lines();
        Body::Function(name.to_owned(), Rc::new(self.stage()))
    }

    fn name(&mut self) -> String {
        match self.word().as_deref() {
            Some([Part::Bare(name)]) => name.clone(),
            _ => {
                self.fail();
                String::new()
            }
        }
    }
}

/// A construct that only looks at `words` stands as a call of `test`, so that the substitutions in
/// them are still followed.
fn test_of(mut words: Vec<RawWord>) -> Body {
    words.insert(0, vec![Part::Bare("test".to_owned())]);
    Body::Simple(words)
}

fn only(body: Body) -> List {
    vec![Pipeline {
        negated: false,
        stages: vec![Stage { body, redirects: Vec::new() }],
        then: Separator::Sequence,
    }]
}
