//! The statements of a function.

use super::lexer::{Result, Tokens, number};
use super::parser::variables;
use super::{Instruction, Loc, Operand, Statement};
use crate::limits;

pub(super) fn body<'a>(tokens: &mut Tokens<'a>) -> Result<Vec<Statement<'a>>> {
    tokens.expect("{")?;
    let (mut statements, mut depth) = (Vec::new(), 0);
    loop {
        let at = tokens.at;
        if tokens.eat("{")? {
            depth += 1;
            if depth > limits::NESTING {
                return Err(
                    at.error(format!("braces are nested more than {} deep", limits::NESTING))
                );
            }
            statements.push(Statement::Open);
        } else if tokens.eat("}")? {
            let Some(outer) = depth.checked_sub(1) else { return Ok(statements) };
            depth = outer;
            statements.push(Statement::Close);
        } else if tokens.eat(".loc")? {
            let (own, mut call) = (loc(tokens)?, None);
            let goes_on = tokens.current == ",";
            while goes_on && tokens.at.line == at.line && !tokens.current.is_empty() {
                if tokens.next()? == "inlined_at" {
                    call = Some(loc(tokens)?);
                }
            }
            statements.push(Statement::Loc(own, call));
        } else if tokens.eat(".pragma")? {
            tokens.skip_past(";")?;
        } else if tokens.current.starts_with('.') {
            statements.extend(variables(tokens)?.into_iter().map(Statement::Declare));
        } else if !tokens.eat(";")? {
            statements.extend(label_or_instruction(tokens)?);
        }
    }
}

fn loc(tokens: &mut Tokens) -> Result<Loc> {
    Ok([tokens.small_integer()?, tokens.small_integer()?, tokens.small_integer()?])
}

fn label_or_instruction<'a>(tokens: &mut Tokens<'a>) -> Result<Option<Statement<'a>>> {
    let guard = if tokens.eat("@")? { Some(operand(tokens, 1)?) } else { None };
    if !tokens.at_name() {
        return Err(tokens.unexpected("an instruction or `}`"));
    }
    let (at, word) = (tokens.at, tokens.next()?);
    if guard.is_some() || !tokens.eat(":")? {
        let operands = tokens.list(";", |tokens| operand(tokens, 0))?;
        return Ok(Some(Statement::Instruction(Instruction { guard, opcode: word, operands, at })));
    }
    if tokens.eat(".branchtargets")? {
        Ok(Some(Statement::BranchTargets(word, tokens.list(";", Tokens::name)?)))
    } else if matches!(tokens.current, ".callprototype" | ".calltargets") {
        tokens.skip_past(";").map(|_| None)
    } else {
        Ok(Some(Statement::Label(word)))
    }
}

/// Brackets may open only at depth 0, except that an address may hold a vector.
pub(super) fn operand<'a>(tokens: &mut Tokens<'a>, depth: u32) -> Result<Operand<'a>> {
    if depth == 0 && tokens.eat("[")? {
        let part = |tokens: &mut Tokens<'a>| operand(tokens, u32::from(tokens.current != "{"));
        return tokens.list("]", part).map(Operand::Address);
    }
    if depth == 0 && tokens.eat("{")? {
        return tokens.list("}", |tokens| operand(tokens, 1)).map(Operand::Vector);
    }
    if depth == 0 && tokens.eat("(")? {
        return tokens.list(")", |tokens| operand(tokens, 1)).map(Operand::List);
    }
    let operand = term(tokens)?;
    let goes_on = !tokens.current.is_empty() && "+-*/<>&|^?[".contains(tokens.current);
    if goes_on { skip_expression(tokens) } else { Ok(operand) }
}

fn skip_expression<'a>(tokens: &mut Tokens<'a>) -> Result<Operand<'a>> {
    let mut open = 0usize;
    loop {
        match (tokens.current, open) {
            ("" | ";", _) | ("," | ")" | "]" | "}", 0) => return Ok(Operand::Expression),
            ("(" | "[", _) => open += 1,
            (")" | "]", _) => open -= 1,
            _ => {}
        }
        tokens.next()?;
    }
}

fn term<'a>(tokens: &mut Tokens<'a>) -> Result<Operand<'a>> {
    if tokens.eat("!")? {
        return tokens.name().map(Operand::Not);
    }
    if tokens.at_name() {
        let name = tokens.next()?;
        return match tokens.eat("|")? {
            true => Ok(Operand::Pair(name, tokens.name()?)),
            false => Ok(offset(tokens)?.map_or(Operand::Expression, |by| Operand::Name(name, by))),
        };
    }
    let is_negative = tokens.eat("-")?;
    if matches!(tokens.current, "(" | "~") || tokens.at_name() {
        return skip_expression(tokens);
    }
    let value = number(tokens.current).ok_or_else(|| tokens.unexpected("an operand"))?;
    tokens.next()?;
    Ok(match value {
        Operand::Integer(value) if is_negative => Operand::Integer(value.wrapping_neg()),
        Operand::Single(bits) if is_negative => Operand::Single(bits ^ 1 << 31),
        Operand::Double(bits) if is_negative => Operand::Double(bits ^ 1 << 63),
        value => value,
    })
}

/// `+4`, `+-4`, `-4` or nothing. `None` for what is more than that.
pub(super) fn offset(tokens: &mut Tokens) -> Result<Option<i64>> {
    Ok(Some(match (tokens.eat("+")?, tokens.eat("-")?) {
        (false, false) => 0,
        _ if tokens.current == "(" => return skip_expression(tokens).map(|_| None),
        (_, true) => tokens.integer()?.wrapping_neg() as i64,
        (true, false) => tokens.integer()? as i64,
    }))
}
