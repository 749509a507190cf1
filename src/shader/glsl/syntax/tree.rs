//! A shader as it is written, with no name looked up.

use std::rc::Rc;

use naga::{BinaryOperator, Literal, Span, UnaryOperator};

use crate::shader::glsl::lexer::Doc;

#[derive(Clone, Debug)]
pub struct Name {
    pub text: Rc<str>,
    /// As for a token: where it is written, and where it is used.
    pub written: Span,
    pub site: Span,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Literal(Literal),
    Name(Name),
    /// None is `+`.
    Unary(Option<UnaryOperator>, Box<Expression>),
    /// `++` or `--`.
    Step {
        operator: BinaryOperator,
        is_prefix: bool,
        target: Box<Expression>,
    },
    Binary(BinaryOperator, Box<[Expression; 2]>),
    /// `^^`.
    Either(Box<[Expression; 2]>),
    Assign(Option<BinaryOperator>, Box<[Expression; 2]>),
    /// `?:`.
    Choice(Box<[Expression; 3]>),
    /// `,`.
    Sequence(Vec<Expression>),
    Index(Box<[Expression; 2]>),
    Member(Box<Expression>, Name),
    /// `.length()`.
    Length(Box<Expression>),
    /// Of a function or a constructor; only an array's has sizes.
    Call {
        name: Name,
        sizes: Sizes,
        arguments: Vec<Expression>,
    },
    /// An initializer in braces.
    List(Vec<Expression>),
}

/// What each `[…]` of an array type holds, outermost first.
pub type Sizes = Vec<Option<Expression>>;

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Variables(Variables),
    Function(Function),
    Expression(Expression),
    Block(Vec<Statement>),
    /// Statements that share the scope around them.
    Several(Vec<Statement>),
    If {
        condition: Expression,
        accept: Box<Statement>,
        reject: Option<Box<Statement>>,
    },
    Loop(Box<Loop>),
    DoWhile {
        body: Box<Statement>,
        condition: Expression,
    },
    Switch {
        selector: Expression,
        cases: Vec<Case>,
    },
    Break,
    Continue,
    Discard,
    Return(Option<Expression>),
}

/// `for` or `while`.
#[derive(Clone, Debug)]
pub struct Loop {
    pub start: Option<Statement>,
    /// The variable of `while (bool goes = …)`, which the condition then names.
    pub tested: Option<Variables>,
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Statement,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// None is `default`.
    pub label: Option<Expression>,
    pub span: Span,
    pub body: Vec<Statement>,
}

#[derive(Clone, Debug, Default)]
pub struct Qualifiers {
    /// Also those inside `layout(…)`.
    pub words: Vec<Rc<str>>,
    pub location: Option<Box<Expression>>,
}

impl Qualifiers {
    pub fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| **own == *word)
    }
}

#[derive(Clone, Debug)]
pub struct TypeName {
    pub name: Name,
    /// Of a struct or block that is declared here.
    pub members: Option<Vec<Variables>>,
    pub is_block: bool,
    pub sizes: Sizes,
}

#[derive(Clone, Debug)]
pub struct Variables {
    pub qualifiers: Qualifiers,
    pub ty: TypeName,
    pub each: Vec<Variable>,
    pub docs: Vec<Doc>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub sizes: Sizes,
    pub initializer: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub result: TypeName,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// A prototype has none.
    pub body: Option<Vec<Statement>>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub qualifiers: Qualifiers,
    pub ty: TypeName,
    pub name: Option<Name>,
    pub sizes: Sizes,
}

/// The binary operators but `^^`, and how tightly each binds.
pub const OPERATORS: [(&str, BinaryOperator, u8); 18] = [
    ("||", BinaryOperator::LogicalOr, 1),
    ("&&", BinaryOperator::LogicalAnd, 3),
    ("|", BinaryOperator::InclusiveOr, 4),
    ("^", BinaryOperator::ExclusiveOr, 5),
    ("&", BinaryOperator::And, 6),
    ("==", BinaryOperator::Equal, 7),
    ("!=", BinaryOperator::NotEqual, 7),
    ("<", BinaryOperator::Less, 8),
    (">", BinaryOperator::Greater, 8),
    ("<=", BinaryOperator::LessEqual, 8),
    (">=", BinaryOperator::GreaterEqual, 8),
    ("<<", BinaryOperator::ShiftLeft, 9),
    (">>", BinaryOperator::ShiftRight, 9),
    ("+", BinaryOperator::Add, 10),
    ("-", BinaryOperator::Subtract, 10),
    ("*", BinaryOperator::Multiply, 11),
    ("/", BinaryOperator::Divide, 11),
    ("%", BinaryOperator::Modulo, 11),
];
