//! Finds the numbers that a driver does more with than compute.
//!
//! It turns `x * 0.0` into 0, `mix(x, y, 1.0)` into `y` and `pow(x, 2.0)` into `x * x`. Where `x` is NaN, infinite or
//! negative that changes the picture, so such a number must stay in the code for a stand-in to draw the same.

use std::collections::HashSet;

use naga::{
    AddressSpace, Arena, BinaryOperator as Op, Expression, Function, Literal, MathFunction as Math, Module, Statement,
    UnaryOperator,
};

use super::code::Value;
use super::walk;

/// Which numbers get special treatment somewhere. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Special {
    Zero,
    /// Or -1, from which arithmetic as easily makes a 0.
    ZeroOrOne,
    SmallWhole,
}

impl Special {
    fn includes(self, literal: Literal) -> bool {
        let number = match literal {
            Literal::F32(number) => f64::from(number),
            Literal::I32(number) => number.into(),
            Literal::U32(number) => number.into(),
            _ => return false,
        };
        let most = match self {
            Self::Zero => 0.0,
            Self::ZeroOrOne => 1.0,
            Self::SmallWhole => 4.0,
        };
        number.fract() == 0.0 && number.abs() <= most
    }
}

/// The literals that must stay: those of each of [`walk::functions`], and last those at module scope.
pub fn folded_literals(module: &Module) -> Vec<HashSet<Value>> {
    let graph = Graph::of(module);
    let reached = graph.reach(&graph.constants());
    let arenas = walk::functions(module).map(|function| &function.expressions).chain([&module.global_expressions]);
    let folded = |(expressions, first): (&Arena<Expression>, &usize)| {
        let is_folded = |(value, expression): &(Value, &Expression)| matches!((expression, reached[first + value.index()]), (Expression::Literal(literal), Some(special)) if special.includes(*literal));
        expressions.iter().filter(is_folded).map(|(value, _)| value).collect()
    };
    arenas.zip(&graph.firsts).map(folded).collect()
}

/// An expression, a variable, an argument or a function's result.
#[derive(Clone, Copy)]
struct Node {
    /// How many of its sources must be constant for it to be, once calls are inlined.
    needs: u32,
    /// It may make a 0 out of other numbers.
    computes: bool,
}

/// Where values come from, whatever the order of statements.
struct Graph {
    nodes: Vec<Node>,
    /// For each function and then the module scope, its first node. A function's expressions are followed by its
    /// variables, its arguments and its result; the module's by its variables.
    firsts: Vec<usize>,
    /// Each node with one of its sources.
    edges: Vec<(usize, usize)>,
    /// The operands in which numbers get special treatment.
    operands: Vec<(usize, Special)>,
}

impl Graph {
    fn of(module: &Module) -> Self {
        let sizes = walk::functions(module).map(|function| arguments_at(function) + function.arguments.len() + 1);
        let (mut firsts, mut count) = (Vec::new(), 0);
        for size in sizes.chain([module.global_expressions.len() + module.global_variables.len()]) {
            firsts.push(count);
            count += size;
        }
        let nodes = vec![Node { needs: 1, computes: false }; count];
        let mut graph = Self { nodes, firsts, edges: Vec::new(), operands: Vec::new() };
        let globals = graph.globals();
        graph.add_expressions(module, &module.global_expressions, globals, 0);
        for (handle, variable) in module.global_variables.iter() {
            let node = globals + module.global_expressions.len() + handle.index();
            graph.edges.extend(variable.init.map(|init| (node, globals + init.index())));
        }
        for (index, function) in walk::functions(module).enumerate() {
            graph.add_function(module, function, index);
        }
        graph
    }

    fn globals(&self) -> usize {
        self.firsts[self.firsts.len() - 1]
    }

    fn add_function(&mut self, module: &Module, function: &Function, index: usize) {
        let first = self.firsts[index];
        let node = |value: Value| first + value.index();
        self.add_expressions(module, &function.expressions, first, first + arguments_at(function));
        for (local, variable) in function.local_variables.iter() {
            let local = first + function.expressions.len() + local.index();
            self.edges.extend(variable.init.map(|init| (local, node(init))));
        }
        walk::statements(&function.body, &mut |statement, _| match *statement {
            Statement::Store { pointer, value } => {
                let root = walk::pointer_root(&function.expressions, pointer);
                let variable = self.variable(module, root, first + function.expressions.len());
                self.edges.extend(variable.map(|variable| (variable, node(value))));
            }
            Statement::Call { function: callee, ref arguments, .. } => {
                let parameters = self.firsts[callee.index()] + arguments_at(&module.functions[callee]);
                self.edges.extend((parameters..).zip(arguments.iter().copied().map(node)));
            }
            Statement::Return { value: Some(value) } => self.edges.push((self.firsts[index + 1] - 1, node(value))),
            _ => {}
        });
    }

    /// The node of a variable whose value a driver can follow.
    fn variable(&self, module: &Module, expression: &Expression, locals: usize) -> Option<usize> {
        match *expression {
            Expression::LocalVariable(local) => Some(locals + local.index()),
            Expression::GlobalVariable(global) if module.global_variables[global].space == AddressSpace::Private => {
                Some(self.globals() + module.global_expressions.len() + global.index())
            }
            _ => None,
        }
    }

    fn add_expressions(&mut self, module: &Module, expressions: &Arena<Expression>, first: usize, arguments: usize) {
        use Expression as E;
        let node = |value: Value| first + value.index();
        for (value, expression) in expressions.iter() {
            let (own, before) = (node(value), self.edges.len());
            let mut from = |source: usize| self.edges.push((own, source));
            match *expression {
                E::Literal(_) | E::ZeroValue(_) => self.nodes[own].needs = 0,
                E::Constant(constant) => {
                    self.edges.push((own, self.globals() + module.constants[constant].init.index()));
                }
                E::FunctionArgument(index) => from(arguments + index as usize),
                E::CallResult(callee) => from(self.firsts[callee.index() + 1] - 1),
                E::LocalVariable(_) | E::GlobalVariable(_) => {
                    let variable = self.variable(module, expression, first + expressions.len());
                    self.edges.extend(variable.map(|variable| (own, variable)));
                }
                E::Compose { ref components, .. } => components.iter().for_each(|&part| from(node(part))),
                E::Select { accept, reject, .. } => [accept, reject].into_iter().for_each(|arm| from(node(arm))),
                E::Access { base: source, .. }
                | E::AccessIndex { base: source, .. }
                | E::Splat { value: source, .. }
                | E::Swizzle { vector: source, .. }
                | E::Load { pointer: source }
                | E::Unary { op: UnaryOperator::Negate, expr: source }
                | E::As { expr: source, .. } => from(node(source)),
                E::Binary { .. } | E::Math { .. } | E::Unary { .. } => {
                    walk::expression_operands(&mut expression.clone())
                        .into_iter()
                        .for_each(|operand| from(node(*operand)));
                    let scales = matches!(expression, E::Binary { op: Op::Multiply | Op::Divide, .. });
                    self.nodes[own] = Node { needs: (self.edges.len() - before) as u32, computes: !scales };
                }
                _ => {}
            }
            let special = special_operands(expression).into_iter().flatten();
            self.operands.extend(special.map(|(operand, special)| (node(operand), special)));
        }
    }

    /// Which nodes may be constant, in some part or in some call.
    fn constants(&self) -> Vec<bool> {
        let users = Links::new(self.nodes.len(), self.edges.iter().map(|&(node, source)| (source, node)));
        let mut needs: Vec<_> = self.nodes.iter().map(|node| node.needs).collect();
        let mut pending: Vec<_> = (0..needs.len()).filter(|&node| needs[node] == 0).collect();
        while let Some(node) = pending.pop() {
            for user in users.of(node) {
                pending.extend((needs[user] == 1).then_some(user));
                needs[user] = needs[user].saturating_sub(1);
            }
        }
        needs.into_iter().map(|needs| needs == 0).collect()
    }

    /// For each node, the numbers that would get special treatment there.
    fn reach(&self, constants: &[bool]) -> Vec<Option<Special>> {
        let sources = Links::new(self.nodes.len(), self.edges.iter().copied());
        let (mut reached, mut pending) = (vec![None; self.nodes.len()], self.operands.clone());
        while let Some((node, special)) = pending.pop() {
            if constants[node] && reached[node] < Some(special) {
                reached[node] = Some(special);
                let special = if self.nodes[node].computes { special.max(Special::ZeroOrOne) } else { special };
                pending.extend(sources.of(node).map(|source| (source, special)));
            }
        }
        reached
    }
}

/// Counting from the function's first node.
fn arguments_at(function: &Function) -> usize {
    function.expressions.len() + function.local_variables.len()
}

fn special_operands(expression: &Expression) -> [Option<(Value, Special)>; 2] {
    let zero = |operand| Some((operand, Special::Zero));
    match *expression {
        Expression::Binary { op: Op::Multiply | Op::Divide, left: a, right: b }
        | Expression::Math {
            fun: Math::Dot | Math::Cross | Math::Fma | Math::Reflect, arg: a, arg1: Some(b), ..
        } => [zero(a), zero(b)],
        Expression::Math { fun: Math::Mix, arg2: Some(share), .. } => [Some((share, Special::ZeroOrOne)), None],
        Expression::Math { fun: Math::Pow, arg, arg1: Some(exponent), .. } => {
            [Some((arg, Special::ZeroOrOne)), Some((exponent, Special::SmallWhole))]
        }
        _ => [None; 2],
    }
}

/// A list of nodes for each node, in two allocations: this is on the way from a save to a pixel.
struct Links {
    /// Each node's last entry.
    lasts: Vec<Option<usize>>,
    /// A node, and the entry before this one in its list.
    entries: Vec<(usize, Option<usize>)>,
}

impl Links {
    fn new(nodes: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut lasts = vec![None; nodes];
        let entries = pairs.enumerate().map(|(entry, (from, to))| (to, lasts[from].replace(entry))).collect();
        Self { lasts, entries }
    }

    fn of(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.lasts[node], |&entry| self.entries[entry].1).map(|entry| self.entries[entry].0)
    }
}
