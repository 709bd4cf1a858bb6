"""Propagation before encoding: a value that is ruled out here needs no clause."""

from functools import partial
from itertools import permutations

from satdoku.deadline import Deadline
from satdoku.problem.problem import Constraint, Distinct, Graph, Partners, Paths, Problem, Total
from satdoku.problem.propagators import (
    FixedPoint,
    Part,
    ends_in_one_pass,
    pair_propagator,
    propagator,
    rough_sum,
)


def _narrow_domains(problem: Problem, deadline: Deadline) -> list[int] | None:
    """None if some variable is left without a value. Pieces and choices are left to the solver."""
    domains = problem.open_domains()
    cheap, costly = list[Part](), list[Part]()
    peers: list[list[int]] = [[] for _ in domains]
    for c in problem.constraints:
        if isinstance(c, Partners):
            first, second = c.variables
            cheap.append((c.variables, pair_propagator(c.supports), first != second))
        elif isinstance(c, Total):
            costly.append((c.variables, partial(rough_sum, c), False))
        elif isinstance(c, Paths):
            costly.append((c.variables, propagator(c, domains, deadline), ends_in_one_pass(c)))
        elif isinstance(c, Distinct) and c.needs:
            cheap.append((c.variables, propagator(c, domains, deadline), False))
        elif isinstance(c, Distinct):
            for a, b in permutations(c.variables, 2):
                peers[a].append(b)
    loop = FixedPoint(cheap + costly, peers, len(cheap))
    return domains if loop.reach(domains, range(len(domains)), deadline) is None else None


def _trimmed(graph: Graph, masks: list[int]) -> Graph:
    """Only the edges that lie on a path within the masks."""
    reached, layers = {0}, []
    for edges, mask in zip(graph, masks, strict=True):
        live = [edge for edge in edges if edge[2] & mask and edge[0] in reached]
        layers.append(live)
        reached = {edge[1] for edge in live}
    kept = []
    for live in reversed(layers):
        kept.append(tuple([edge for edge in live if edge[1] in reached]))
        reached = {edge[0] for edge in kept[-1]}
    return tuple(reversed(kept))


def narrowed(problem: Problem, deadline: Deadline) -> Problem:
    """A problem with the same solutions, narrower domains, and none of the constraints that
    those settle. If propagation finds a clash, the domains stay as they are, for a solver to refute.
    """
    if (domains := _narrow_domains(problem, deadline)) is None:
        return problem
    left: list[Constraint] = []
    for constraint in problem.constraints:
        if isinstance(constraint, (Partners, Total, Paths)):
            masks = [domains[variable] for variable in constraint.variables]
            settled = [*map(int.bit_count, masks)].count(1)
            if settled == len(masks) or (settled and isinstance(constraint, Partners)):
                continue
            if isinstance(constraint, Paths):
                constraint = constraint._replace(graph=_trimmed(constraint.graph, masks))
        left.append(constraint)
    return problem.with_constraints(left).with_domains(domains)
