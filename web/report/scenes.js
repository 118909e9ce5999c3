// What there is to look at. A scene is a trace, with a picture for each allocator that ran it.
import { ExactHeap, SketchedHeap } from "./heap.js";
import { unpackOps } from "./unpack.js";

// In the order by which pictures number them.
export function failuresOf(run) {
    return [...run.failures, ...run.traces.map((trace) => trace.failure), run.holdout?.failure].filter(Boolean);
}

export function failurePlace(run, failure) {
    const trace = run.traces.find((result) => result.failure === failure)?.trace;
    if (failure.test) return `contract test ${failure.test}`;
    return trace ?? (failure === run.holdout?.failure ? "a variant trace" : null);
}

export class Scenes {
    constructor(results, heaps) {
        this.runs = results.runs;
        this.smallestHole = heaps.smallest_hole;
        this.all = this.runs[0].traces.map(({ trace, ops }) => ({ name: trace, opCount: ops, pictures: new Map() }));
        this.pictures = heaps.pictures;
        for (const picture of this.pictures) {
            picture.scene = this.all[picture.trace] ?? this.addSceneFor(picture);
            picture.scene.pictures.set(picture.run, picture);
        }
    }

    addSceneFor(picture) {
        const run = this.runs[picture.run], place = failurePlace(run, this.failureIn(picture));
        const name = `${picture.shrunk ? "shrunk from " : ""}${place} (${run.allocator})`;
        this.all.push({ name, opCount: picture.op_count, pictures: new Map(), onlyRun: picture.run });
        return this.all.at(-1);
    }

    failureIn(picture) {
        return picture.failure == null ? null : failuresOf(this.runs[picture.run])[picture.failure];
    }

    pictureOfFailure(run, index, shrunk) {
        return this.pictures.find((picture) => picture.run === run && picture.failure === index && picture.shrunk === shrunk);
    }

    // Those of the scene last asked for are kept. Null if the picture has nothing to draw.
    heapOf(picture) {
        if (this.kept?.scene !== picture.scene) this.kept = { scene: picture.scene, heaps: new Map() };
        if (!this.kept.heaps.has(picture)) this.kept.heaps.set(picture, this.unpackHeap(picture));
        return this.kept.heaps.get(picture);
    }

    unpackHeap(picture) {
        if (picture.places == null) return picture.cells ? new SketchedHeap(picture) : null;
        const [longest] = [...picture.scene.pictures.values()].filter((other) => other.ops).sort((a, b) => b.op_count - a.op_count);
        this.kept.ops ??= unpackOps(longest.ops, longest.op_count);
        return new ExactHeap(picture, this.kept.ops, this.smallestHole);
    }

    // A cause of failure if there is one, or else where the first allocator lost the most space.
    opening() {
        const cause = this.pictures.filter((picture) => this.failureIn(picture)?.repeat === false);
        const order = (picture) => [picture.run, picture.failure, Number(picture.shrunk)];
        cause.sort((a, b) => order(a).map((key, i) => key - order(b)[i]).find(Boolean) ?? 0);
        const lost = (picture) => {
            const { util, util_limit: limit, ops } = this.runs[picture.run].traces[picture.trace] ?? {};
            return (util ? limit - util : 0) + Number(ops >= 100) - 2 * picture.run;
        };
        return cause[0] ?? this.pictures.toSorted((a, b) => lost(b) - lost(a))[0];
    }
}
