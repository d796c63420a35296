//! The top level of a PTX file: directives, variables and the heads of functions.

use super::body::{body, operand};
use super::lexer::{Result, Tokens};
use super::{File, Function, Initial, Operand, Position, Space, Variable, type_bytes};
use crate::limits;

pub(crate) fn parse(text: &str) -> Result<File<'_>> {
    if text.len() > limits::PTX_BYTES {
        let message =
            format!("the PTX has {} bytes, and the limit is {}", text.len(), limits::PTX_BYTES);
        return Err(Position { line: 1, column: 1 }.error(message));
    }
    let tokens = &mut Tokens::new(text)?;
    let mut file = File::default();
    tokens.expect(".version")?;
    let version =
        tokens.current.split_once('.').and_then(|(a, b)| Some((a.parse().ok()?, b.parse().ok()?)));
    file.version = version.ok_or_else(|| tokens.unexpected("a version such as 6.3"))?;
    tokens.next()?;
    while !tokens.current.is_empty() {
        item(tokens, &mut file)?;
    }
    Ok(file)
}

fn item<'a>(tokens: &mut Tokens<'a>, file: &mut File<'a>) -> Result<()> {
    let at = tokens.at;
    let is_extern = tokens.eat(".extern")?;
    while matches!(tokens.current, ".visible" | ".weak" | ".common") {
        tokens.next()?;
    }
    if tokens.eat(".target")? {
        file.target = tokens.name()?;
        while tokens.eat(",")? {
            tokens.name()?;
        }
    } else if tokens.eat(".address_size")? {
        if tokens.integer()? != 64 {
            return Err(at.error("only 64-bit addresses are supported"));
        }
    } else if tokens.eat(".file")? {
        let number = tokens.small_integer()?;
        if !tokens.current.starts_with('"') {
            return Err(tokens.unexpected("a file name in quotes"));
        }
        file.files.insert(number, tokens.next()?.trim_matches('"').to_owned());
        tokens.finish_line(at.line)?;
    } else if tokens.eat(".section")? {
        tokens.skip_past("}")?;
    } else if tokens.eat(".pragma")? || tokens.eat(".alias")? {
        tokens.skip_past(";")?;
    } else if matches!(tokens.current, ".entry" | ".func") {
        file.functions.push(function(tokens)?);
    } else if matches!(tokens.current, ".global" | ".const" | ".shared") {
        let declared = variables(tokens)?.into_iter();
        file.variables.extend(declared.map(|variable| Variable { is_extern, ..variable }));
    } else {
        return Err(tokens.unexpected("a directive such as `.entry`"));
    }
    Ok(())
}

fn function<'a>(tokens: &mut Tokens<'a>) -> Result<Function<'a>> {
    let at = tokens.at;
    let is_entry = tokens.next()? == ".entry";
    let parameter_list = |tokens: &mut Tokens<'a>| match tokens.eat("(")? {
        true => tokens.list(")", |tokens| Kind::parse(tokens)?.variable(tokens)),
        false => Ok(Vec::new()),
    };
    let results = parameter_list(tokens)?;
    let name = tokens.name()?;
    let parameters = parameter_list(tokens)?;
    let (mut max_threads, mut cluster) = (None, Vec::new());
    while tokens.current.starts_with('.') {
        let directive = tokens.next()?;
        if directive == ".pragma" {
            tokens.skip_past(";")?;
        }
        let mut sizes = Vec::new();
        while tokens.current.starts_with(|c: char| c.is_ascii_digit()) {
            sizes.push(tokens.integer()?);
            tokens.eat(",")?;
        }
        match directive {
            ".maxntid" | ".reqntid" => {
                max_threads = Some(sizes.into_iter().fold(1, u64::saturating_mul))
            }
            ".reqnctapercluster" => cluster = sizes,
            _ => {}
        }
    }
    let body = if tokens.eat(";")? { None } else { Some(body(tokens)?) };
    Ok(Function { name, is_entry, results, parameters, max_threads, cluster, body, at })
}

/// One declaration, which may name several variables.
pub(super) fn variables<'a>(tokens: &mut Tokens<'a>) -> Result<Vec<Variable<'a>>> {
    let kind = Kind::parse(tokens)?;
    tokens.list(";", |tokens| kind.variable(tokens))
}

/// The directives that come before a variable's name.
struct Kind<'a> {
    space: Space,
    ty: &'a str,
    element_bytes: u64,
    lanes: u64,
    align: Option<u64>,
}

impl<'a> Kind<'a> {
    fn parse(tokens: &mut Tokens<'a>) -> Result<Self> {
        let space = match tokens.current {
            ".global" => Space::Global,
            ".const" => Space::Const,
            ".shared" => Space::Shared,
            ".local" => Space::Local,
            ".param" => Space::Param,
            ".reg" => Space::Reg,
            _ => return Err(tokens.unexpected("a state space such as `.param`")),
        };
        tokens.next()?;
        let mut kind = Self { space, ty: "", element_bytes: 0, lanes: 1, align: None };
        // After `.ptr`, a space and an alignment describe what is pointed to.
        let mut describes_pointee = false;
        while let Some(word) = tokens.current.strip_prefix('.') {
            let at = tokens.at;
            tokens.next()?;
            match (word, type_bytes(word)) {
                (_, Some(bytes)) => (kind.ty, kind.element_bytes) = (word, bytes),
                ("align", _) => match tokens.integer()? {
                    _ if describes_pointee => {}
                    align if align.is_power_of_two() && align <= 1 << 16 => {
                        kind.align = Some(align)
                    }
                    align => return Err(at.error(format!("{align} is not a possible alignment"))),
                },
                ("v2", _) => kind.lanes = 2,
                ("v4", _) => kind.lanes = 4,
                ("v8", _) => kind.lanes = 8,
                ("attribute", _) => tokens.skip_past(")")?,
                ("ptr", _) => describes_pointee = true,
                ("global" | "shared" | "const" | "local", _) if describes_pointee => {}
                _ => return Err(at.error(format!("`.{word}` is not a type"))),
            }
        }
        if kind.ty.is_empty() { Err(tokens.unexpected("a type such as `.b32`")) } else { Ok(kind) }
    }

    fn variable(&self, tokens: &mut Tokens<'a>) -> Result<Variable<'a>> {
        let Self { space, ty, element_bytes, lanes, align } = *self;
        let (at, name) = (tokens.at, tokens.name()?);
        let (mut bytes, mut family, mut initial) = (element_bytes * lanes, None, Vec::new());
        let align = align.unwrap_or(bytes);
        if tokens.eat("<")? {
            family = Some(tokens.integer()?);
            tokens.expect(">")?;
        }
        while tokens.eat("[")? {
            bytes =
                bytes.saturating_mul(if tokens.current == "]" { 0 } else { tokens.integer()? });
            tokens.expect("]")?;
        }
        if tokens.eat("=")? {
            initialiser(tokens, &mut initial, 0)?;
        }
        match initial.len() as u64 * element_bytes {
            needed if bytes == 0 => bytes = needed,
            needed if needed > bytes => {
                return Err(at.error(format!("`{name}` has too many initial values")));
            }
            _ => {}
        }
        if bytes > 1 << 40 {
            return Err(at.error(format!("`{name}` is larger than any device's memory")));
        }
        Ok(Variable {
            name,
            space,
            ty,
            element_bytes,
            bytes,
            align,
            is_extern: false,
            family,
            initial,
            at,
        })
    }
}

fn initialiser<'a>(
    tokens: &mut Tokens<'a>,
    values: &mut Vec<Initial<'a>>,
    depth: usize,
) -> Result<()> {
    if depth > limits::NESTING {
        return Err(tokens
            .at
            .error(format!("braces are nested more than {} deep", limits::NESTING)));
    }
    if tokens.eat("{")? {
        return tokens.list("}", |tokens| initialiser(tokens, values, depth + 1)).map(drop);
    }
    values.push(match initial_value(tokens)? {
        Operand::Integer(mask) if tokens.eat("(")? => {
            let value = initial_value(tokens)?;
            tokens.expect(")")?;
            Initial { value, mask }
        }
        value => Initial { value, mask: u64::MAX },
    });
    Ok(())
}

fn initial_value<'a>(tokens: &mut Tokens<'a>) -> Result<Operand<'a>> {
    if !tokens.eat("generic")? {
        return operand(tokens, 1);
    }
    tokens.expect("(")?;
    let name = tokens.name()?;
    tokens.expect(")")?;
    Ok(super::body::offset(tokens)?.map_or(Operand::Expression, |by| Operand::Name(name, by)))
}
