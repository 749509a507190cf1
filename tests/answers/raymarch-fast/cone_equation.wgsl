// right: the whole equation doubled
fn cone_equation(leg: Leg, axis: Four) -> Quadratic {
    let speed = length(leg.travel);
    let a = (speed - leg.growth) * (speed + leg.growth);
    let b = axis.x * leg.travel.x + axis.z * leg.travel.y + leg.growth * leg.radius;
    let c = axis.x * axis.x + axis.z * axis.z - leg.radius * leg.radius;
    return Quadratic(2.0 * a, 2.0 * b, 2.0 * c);
}

// wrong: the sign of b's new term
fn cone_equation(leg: Leg, axis: Four) -> Quadratic {
    let a = dot(leg.travel, leg.travel) - leg.growth * leg.growth;
    let b = axis.x * leg.travel.x + axis.z * leg.travel.y - leg.radius * leg.growth;
    return Quadratic(a, b, axis.x * axis.x + axis.z * axis.z - leg.radius * leg.radius);
}
