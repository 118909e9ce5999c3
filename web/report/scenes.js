// What there is to look at. A scene is a trace, with a picture for each allocator that ran it.
import { ExactHeap, SketchedHeap } from "./heap.js";
import { unpackOps } from "./unpack.js";

// In the order by which pictures number them.
function failuresOf(run) {
    return [
        ...run.failures,
        ...run.traces.map((trace) => trace.failure),
        run.holdout?.failure,
    ].filter(Boolean);
}

export function failurePlace(run, failure) {
    const trace = run.traces.find((result) => result.failure === failure)?.trace;
    if (failure.test) return `contract test ${failure.test}`;
    return trace ?? (failure === run.holdout?.failure ? "a variant trace" : null);
}

export class Scenes {
    constructor(results, heaps) {
        this.runs = results.runs;
        this.failures = this.runs.map(failuresOf);
        this.smallestHole = heaps.smallest_hole;
        this.all = this.runs[0].traces.map(({ trace, ops }) => ({
            name: trace,
            opCount: ops,
            pictures: new Map(),
        }));
        this.pictures = heaps.pictures;
        for (const picture of this.pictures) {
            picture.scene = this.all[picture.trace] ?? this.addSceneFor(picture);
            picture.scene.pictures.set(picture.run, picture);
        }
    }

    addSceneFor(picture) {
        const run = this.runs[picture.run],
            place = failurePlace(run, this.failureIn(picture));
        const name = `${picture.shrunk ? "shrunk from " : ""}${place} (${run.allocator})`;
        this.all.push({
            name,
            opCount: picture.op_count,
            pictures: new Map(),
            onlyRun: picture.run,
        });
        return this.all.at(-1);
    }

    failureIn(picture) {
        return picture.failure == null ? null : this.failures[picture.run][picture.failure];
    }

    pictureOfFailure(run, index, shrunk) {
        return this.pictures.find(
            (picture) =>
                picture.run === run && picture.failure === index && picture.shrunk === shrunk,
        );
    }

    // Those of the scene last asked for are kept. Null if the picture has nothing to draw.
    heapOf(picture) {
        if (this.kept?.scene !== picture.scene)
            this.kept = { scene: picture.scene, heaps: new Map() };
        if (!this.kept.heaps.has(picture)) this.kept.heaps.set(picture, this.unpackHeap(picture));
        return this.kept.heaps.get(picture);
    }

    unpackHeap(picture) {
        if (picture.places == null) return picture.cells ? new SketchedHeap(picture) : null;
        const [longest] = [...picture.scene.pictures.values()]
            .filter((other) => other.ops)
            .sort((a, b) => b.op_count - a.op_count);
        this.kept.ops ??= unpackOps(longest.ops, longest.op_count);
        return new ExactHeap(picture, this.kept.ops, this.smallestHole);
    }

    // The indexes of the failures that no other stands for: earliest first, contract tests last.
    causesIn(run) {
        const all = this.failures[run];
        const byEase = (a, b) => Number(!!a.test) - Number(!!b.test) || a.line - b.line;
        return [...all.keys()].filter((i) => !all[i].repeat).sort((a, b) => byEase(all[a], all[b]));
    }

    // The first cause of failure, or else where the first allocator lost the most space.
    opening() {
        const ofCause = (run, index) =>
            this.pictureOfFailure(run, index, false) ?? this.pictureOfFailure(run, index, true);
        const cause = this.runs
            .flatMap((_, run) => this.causesIn(run).map((index) => ofCause(run, index)))
            .find(Boolean);
        const interest = (picture) => {
            const {
                util,
                util_limit: limit,
                ops,
            } = this.runs[picture.run].traces[picture.trace] ?? {};
            return (
                (util ? limit - util : 0) +
                Number(ops >= 100) -
                2 * Number("why_not" in picture) -
                4 * picture.run
            );
        };
        return cause ?? [...this.pictures].sort((a, b) => interest(b) - interest(a))[0];
    }
}
