/* What the stages of culling hand to each other, and to the back halves. */
#ifndef SHARED_CULL_H
#define SHARED_CULL_H

#include "shared/view.h"

#define CULL_MAX_PASSES 4u
#define CULL_GROUP_SIZE 64u
#define CULL_MAX_GROUPS 65535u /* all that a device must allow; shaders loop over the rest */

/* A run of a producer's cells that may be in a view. */
RECORD(CellRun) {
    uint view;
    uint first_cell;
    uint cell_count; /* at most CULL_GROUP_SIZE */
    uint place;      /* of its first cell among the slice's marked ones, if its producer keeps marks */
};

/* An instance that survived, from whichever producer. It is all that drawing needs to know. */
RECORD(Visible) {
    Affine world_from_model;
    uint id;
    uint model_and_flags; /* as in Instance */
    uint view;
    float stretch;   /* affine_stretch */
    float4 lod_pose; /* for clusters; of hand-made levels, x and y are the errors allowed after and before the fade */
    float fade;      /* the progress of its parts that fade */
    float nearest_depth; /* with CULL_BOUNDS_DEPTH */
    uint tint;
    uint user_value;

    uint key;      /* the same in every frame */
    uint effect_0; /* these three are its producer's words to its model's effect */
    uint effect_1;
    uint effect_2;
};

/* One part of a visible instance, in its batch's list. */
RECORD(Item) {
    uint visible;
    uint material;
    uint fades_out; /* in a fading list, it has the pixels that its successor lacks */
    uint label;     /* its batch's */
};

/* Among the bits of the visible's number in a pick. */
#define PICK_FADES_OUT 0x80000000u

FUNCTION Item make_item(uint picked, uint material, uint label) {
    Item item;
    item.visible = picked & ~PICK_FADES_OUT;
    item.material = material;
    item.fades_out = picked >> 31;
    item.label = label;
    return item;
}

/* Each view has a list for each winding, and if levels fade, two more for the parts that are fading. */
#define LIST_MIRRORED 1u
#define LIST_FADING 2u

FUNCTION uint list_of(uint view_in_slice, uint view_lists, uint instance_flags) {
    return view_in_slice * view_lists + ((instance_flags & INSTANCE_MIRRORED) != 0u ? LIST_MIRRORED : 0u);
}

/* A batch's items, for devices whose commands cannot say where they start. */
RECORD(ItemRange) {
    uint first_item;
    uint item_count;
    uint material;
    uint label;
};

/* Bits of the variant of a producer's shaders. A driver on the CPU finds coverage from snapped vertices and depth from
 * unsnapped ones, so a sliver's depth can come out far in front of its instance. There, fragments are held to the
 * bounds. */
#define CULL_BOUNDS_DEPTH 1u
#define CULL_USES_LOD_MEMORY 2u
#define CULL_COUNTS_TRIANGLES 4u /* before the first pass, for the views with a budget; nothing is drawn */
#define CULL_DEFERS_NEAR 8u      /* while counting: near instances become visibles, to be counted by cluster */

/* Bits of the variant of the shader that writes commands. */
#define COMMANDS_ARE_COUNTED 1u /* otherwise each batch has its own, even if it is empty */
#define COMMANDS_HAVE_RANGES 2u /* each first instance is 0, and ItemRanges are written */

/* The counters of one pass. They start at 0. */
RECORD(PassCounts) {
    uint pick_groups_x; /* the dispatch over the picks */
    uint pick_groups_y;
    uint pick_groups_z;
    uint picks; /* on the cluster path, the instances that counting deferred */
    uint visibles;
    uint items;
    uint tested_cells;
    uint clusters;
    uint triangles_low;
    uint triangles_high;
    uint lod_error_bits; /* the greatest that a budget has put in force */
    uint is_over_budget;
};

/* A job's queue of cells starts with the three counts of the dispatch over it and its length, once for each pass and
 * once for counting. An entry is a cell, its view, and the two words of its history. */
#define QUEUE_HEADS (CULL_MAX_PASSES + 1u)
#define QUEUE_HEAD_WORDS 4u
#define QUEUE_ENTRY_WORDS 4u

/* A bit for each instance of a cell, which starts each frame as 0. */
#define CELL_MARK_WORDS 2u

/* The fields that end in `_at` are places among the words of the slice's work buffer. */
RECORD(CullParameters) {
    uint pass;
    uint last_pass;

    /* A view without history draws large things first. Each pass takes those whose radius, as a share of the view's
     * height, is at least `least_size` and below `drawn_size`. */
    float least_size;
    float drawn_size;

    uint first_run; /* of cells, or of batches when lists are packed */
    uint run_count; /* or of views, when budgets are settled */
    uint queue_head_at;
    uint queue_at;

    uint history_stride; /* words a view */
    uint first_view;     /* of the slice */
    uint batch_count;    /* 0 if no draw lists are wanted */
    uint bucket_count;

    uint command_counts_at; /* this pass's, by view, list and bucket */
    uint item_counts_at;    /* by view, list and batch */
    uint first_items_at;    /* likewise */
    uint picks_at;          /* a visible's number and a batch for each */

    uint view_lists;
    uint slot_count; /* from the page's first on; what lies past them may never have been uploaded */
    uint marks_at;
    uint distance_bits; /* of the keys that sort picks */
};

#endif
