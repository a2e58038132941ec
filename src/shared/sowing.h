/* Which plants a layer has. The world is cut into tiles, and each tile into a square of sites. A hash of its site gives
 * a plant all that it has, and integers decide whether it is there, so every tier and every camera finds the same.
 *
 * A layer's table is a PlantLayer, its choices of species, its density map, and what has been painted on it. The land's
 * table is a Land, a HeightLevel for each page of the heights, and a texel for every four of the canopy's. */
#ifndef SHARED_SOWING_H
#define SHARED_SOWING_H

#include "shared/canopy.h"
#include "shared/height_field.h"

/* Tiles are 32 m, in steps of the world grid. They count from a corner of the world, so that none is negative. */
#define TILE_STEPS 2048u
#define TILE_METRES 32.0f
#define WORLD_CORNER 0x40000000u

#define FULL_DENSITY 255u
#define FULL_CHANCE 65536u

/* A tile's entry is 0, or a byte for all of it, or where its page of bytes is. A byte is 0 where nothing is painted. */
#define PAINT_STEPS 32u
#define PAINT_SIDE 64u
#define PAINT_FIRST_PAGE 256u

RECORD(SpeciesChoice) {
    uint below; /* it takes the draws below this that those before it have left */
    uint species;
    uint model;
    uint is_grass;
};

RECORD(PlantLayer) {
    uint x; /* its rectangle, in steps from the world's corner */
    uint z;
    uint width;
    uint depth;

    uint sites; /* along a tile */
    uint seed;
    uint chance; /* of a plant at a site, at full density */
    uint spacing_squared;

    uint map_columns; /* 0 without a map */
    uint map_rows;
    float map_scale_x; /* 256ths of a texel in a step */
    float map_scale_z;

    uint map_at; /* these two count words; without paint, the second is 0 */
    uint paint_at;
    uint patch_steps; /* 0 without patches */
    uint patch_level;

    float4 heights; /* the two ends of a band, and how soft each is */
    float4 slopes;  /* likewise, as rise over run */

    float least_scale;
    float most_scale;
    float color_spread;
    float ground_blend;

    float draw_distance;
    float tallest;
    uint id;
    uint flags; /* as in Instance */

    uint layer_mask;
    uint plot_shift; /* it is culled in plots of 2^this tiles a side */
    uint unused_0;
    uint unused_1;
};

#define LAYER_CHOICES_AT 36u

RECORD(Land) {
    HeightField field; /* level ground has no columns */
    CanopyMap map;
    uint page_shift;
    uint page_columns;
    uint texels_at; /* each is the ground's colour, with the canopy's shade as its alpha, by pack_color */
    uint has_colors;
};

#define LAND_PAGES_AT 8u /* vectors */

/* In C, the functions that read take the tables. A shader defines layer_word and land_word. */
#ifdef VULKAN
#define SOIL
#define WITH_SOIL
#define WITH_SOIL_HEIGHTS
uint layer_word(uint at);
uint land_word(uint at);
#else
STRUCT(Soil) {
    const uint *layer, *land, *heights;
};
#define SOIL const Soil *soil,
#define WITH_SOIL soil,
#define WITH_SOIL_HEIGHTS soil->heights,
#define layer_word(at) soil->layer[at]
#define land_word(at) soil->land[at]
#endif

STRUCT(Site) {
    uint column;
    uint row;
    uint x; /* of its plant */
    uint z;
    uint hash;
};

FUNCTION uint hash_square(uint seed, uint column, uint row) {
    return hash_on(hash_on(hash_on(hash_on(seed, column), 0x85ebca6bu), row), 0xc2b2ae35u);
}

FUNCTION Site site_at(PlantLayer layer, uint column, uint row) {
    Site site;
    site.column = column;
    site.row = row;
    site.hash = hash_square(layer.seed, column, row);
    site.x = column / layer.sites * TILE_STEPS + (column % layer.sites * TILE_STEPS + (site.hash >> 21)) / layer.sites;
    site.z = row / layer.sites * TILE_STEPS +
             (row % layer.sites * TILE_STEPS + (site.hash >> 10 & (TILE_STEPS - 1u))) / layer.sites;
    return site;
}

/* A site's draws, each from 0 to 65535. */
#define DRAW_PRESENCE 1u
#define DRAW_SPECIES 2u
#define DRAW_HEADING 3u
#define DRAW_SCALE 4u
#define DRAW_BANDS 5u
#define DRAW_HUE 6u
#define DRAW_SHADE 7u
#define DRAW_REACH 8u

FUNCTION uint site_draw(Site site, uint which) {
    return hash_on(hash_on(site.hash, which), 0x27d4eb2fu) >> 16;
}

FUNCTION float site_share(Site site, uint which) {
    return to_float(site_draw(site, which)) * (1.0f / 65536.0f);
}

FUNCTION bool site_is_in_layer(PlantLayer layer, Site site) {
    return site.x - layer.x < layer.width && site.z - layer.z < layer.depth;
}

FUNCTION bool site_takes(PlantLayer layer, Site site, uint density) {
    return site_draw(site, DRAW_PRESENCE) * FULL_DENSITY < layer.chance * density;
}

/* Of two sites that are too near, the one with the lesser hash yields: Matérn's second process. Sites are no narrower
 * than the spacing, so only neighbours can be. */
FUNCTION bool site_has_room(PlantLayer layer, Site site) {
    for (uint i = 0u; i < 9u && layer.spacing_squared > 0u; i++) {
        Site other = site_at(layer, site.column + i % 3u - 1u, site.row + i / 3u - 1u);
        uint squared = (other.x - site.x) * (other.x - site.x) + (other.z - site.z) * (other.z - site.z);
        if (i != 4u && squared < layer.spacing_squared && other.hash << 22 >= site.hash << 22)
            return false;
    }
    return true;
}

/* The shares are 256ths. */
FUNCTION uint blend_bytes(uint a, uint b, uint c, uint d, uint across, uint down) {
    return ((a * (256u - across) + b * across) * (256u - down) + (c * (256u - across) + d * across) * down) >> 16;
}

/* From 0 to 255, with features `steps` across. */
FUNCTION uint smooth_bytes(uint seed, uint x, uint z, uint steps) {
    uint across = x % steps * 256u / steps;
    uint down = z % steps * 256u / steps;
    uint column = x / steps;
    uint row = z / steps;
    return blend_bytes(hash_square(seed, column, row) >> 24, hash_square(seed, column + 1u, row) >> 24,
                       hash_square(seed, column, row + 1u) >> 24, hash_square(seed, column + 1u, row + 1u) >> 24,
                       across * across * (768u - 2u * across) >> 16, down * down * (768u - 2u * down) >> 16);
}

/* Patches lie where this is below the layer's level. The second octave is turned, so that no grid shows. */
FUNCTION uint patch_noise(PlantLayer layer, uint x, uint z) {
    return (2u * smooth_bytes(~layer.seed, x, z, layer.patch_steps) +
            smooth_bytes(layer.seed + 1u, x + z, x - z + 0x80000000u, layer.patch_steps / 2u)) /
           3u;
}

FUNCTION uint patch_density(uint noise, uint level) {
    return level > noise ? lesser(6u * (level - noise), FULL_DENSITY) : 0u;
}

FUNCTION uint layer_byte(SOIL uint first_word, uint index) {
    return layer_word(first_word + index / 4u) >> index % 4u * 8u & 255u;
}

FUNCTION uint map_density(SOIL PlantLayer layer, uint x, uint z) {
    uint across = to_uint(to_float(x - layer.x) * layer.map_scale_x);
    uint down = to_uint(to_float(z - layer.z) * layer.map_scale_z);
    across -= lesser(across, 128u);
    down -= lesser(down, 128u);
    uint left = lesser(across >> 8, layer.map_columns - 1u);
    uint right = lesser(left + 1u, layer.map_columns - 1u);
    uint top = lesser(down >> 8, layer.map_rows - 1u) * layer.map_columns;
    uint bottom = lesser((down >> 8) + 1u, layer.map_rows - 1u) * layer.map_columns;
    return blend_bytes(layer_byte(WITH_SOIL layer.map_at, top + left), layer_byte(WITH_SOIL layer.map_at, top + right),
                       layer_byte(WITH_SOIL layer.map_at, bottom + left),
                       layer_byte(WITH_SOIL layer.map_at, bottom + right), across & 255u, down & 255u);
}

FUNCTION uint layer_tile_columns(PlantLayer layer) {
    return (layer.x + layer.width - 1u) / TILE_STEPS - layer.x / TILE_STEPS + 1u;
}

FUNCTION uint paint_entry_at(PlantLayer layer, uint tile_x, uint tile_z) {
    return layer.paint_at + (tile_z - layer.z / TILE_STEPS) * layer_tile_columns(layer) + tile_x - layer.x / TILE_STEPS;
}

FUNCTION uint paint_at(SOIL PlantLayer layer, Site site) {
    uint entry = layer.paint_at > 0u ? layer_word(paint_entry_at(layer, site.x / TILE_STEPS, site.z / TILE_STEPS)) : 0u;
    uint texel = site.z / PAINT_STEPS % PAINT_SIDE * PAINT_SIDE + site.x / PAINT_STEPS % PAINT_SIDE;
    return entry < PAINT_FIRST_PAGE ? entry : layer_byte(WITH_SOIL entry - PAINT_FIRST_PAGE, texel);
}

/* For a site in the layer, under a byte of paint. */
FUNCTION uint site_density(SOIL PlantLayer layer, Site site, uint paint) {
    if (paint > 0u)
        return paint == FULL_DENSITY ? paint : paint - 1u;
    uint density = layer.map_columns > 0u ? map_density(WITH_SOIL layer, site.x, site.z) : FULL_DENSITY;
    if (layer.patch_steps > 0u && density > 0u)
        density = density * patch_density(patch_noise(layer, site.x, site.z), layer.patch_level) / FULL_DENSITY;
    return density;
}

/* The ground under a site. */
STRUCT(Footing) {
    bool is_there;
    HeightPoint point;
    float height; /* above the field's 0 */
    float slope_x;
    float slope_z;
};

FUNCTION int grid_of(uint steps) {
    return to_int(steps - WORLD_CORNER);
}

/* Finds only the point, and whether it is within the field. */
FUNCTION Footing footing_place(HeightField field, Site site) {
    float column = (to_float(grid_of(site.x) - field.grid_x) * GRID_STEP - field.grid_offset.x) / field.spacing_x;
    float row = (to_float(grid_of(site.z) - field.grid_z) * GRID_STEP - field.grid_offset.z) / field.spacing_z;
    bool is_inside =
        column >= 0.0f && row >= 0.0f && column < to_float(field.last_column) && row < to_float(field.last_row);
    Footing footing;
    footing.is_there = is_inside || field.last_column == 0u;
    footing.point.column = is_inside ? to_uint(column) : 0u;
    footing.point.row = is_inside ? to_uint(row) : 0u;
    footing.point.across = column - floorf(column);
    footing.point.down = row - floorf(row);
    footing.height = 0.0f;
    footing.slope_x = 0.0f;
    footing.slope_z = 0.0f;
    return footing;
}

FUNCTION bool is_in_band(float4 band, float value, float luck) {
    return value >= band.x + band.z * luck && value <= band.y - band.w * luck;
}

/* Completes it. It is then there only if the layer grows on such ground. */
FUNCTION Footing footing_read(SOIL HeightField field, HeightLevel finest, PlantLayer layer, Site site,
                              Footing footing) {
    HeightPoint point = footing.point;
    if (field.last_column > 0u) {
        float4 corners = height_corners(WITH_SOIL_HEIGHTS field, finest, point.column, point.row);
        bool is_upper = point.across > point.down;
        footing.height = (corners.x + height_rise(corners, point.across, point.down)) * field.scale;
        footing.slope_x = (is_upper ? corners.y - corners.x : corners.w - corners.z) * field.scale / field.spacing_x;
        footing.slope_z = (is_upper ? corners.w - corners.y : corners.z - corners.x) * field.scale / field.spacing_z;
        footing.is_there = !height_lacks_cell(WITH_SOIL_HEIGHTS field, finest, point.column, point.row);
    }
    float luck = site_share(site, DRAW_BANDS) - 0.5f;
    footing.is_there = footing.is_there && is_in_band(layer.heights, footing.height, luck) &&
                       is_in_band(layer.slopes, length3(make3(footing.slope_x, 0.0f, footing.slope_z)), luck);
    return footing;
}

/* What a site's plant is like. */
STRUCT(Sprout) {
    SpeciesChoice choice;
    float heading;
    float scale;
    float3 tint;
};

/* Neighbours are somewhat alike. `vigour`, from 0 to 1, keeps it small. */
FUNCTION Sprout sprout_at(SOIL PlantLayer layer, Site site, float vigour) {
    const uint KIN_STEPS = 600u;
    uint at = LAYER_CHOICES_AT;
    while (site_draw(site, DRAW_SPECIES) >= layer_word(at))
        at += 4u;
    float kin = to_float(smooth_bytes(layer.seed + 2u, site.x, site.z, KIN_STEPS)) * (1.0f / 255.0f);
    float size = vigour * 0.5f * (site_share(site, DRAW_SCALE) + kin);
    float hue = layer.color_spread * (site_share(site, DRAW_HUE) + kin - 1.0f);
    float shade = 1.0f + layer.color_spread * (site_share(site, DRAW_SHADE) - 0.5f);
    Sprout sprout;
    sprout.choice.below = layer_word(at);
    sprout.choice.species = layer_word(at + 1u);
    sprout.choice.model = layer_word(at + 2u);
    sprout.choice.is_grass = layer_word(at + 3u);
    sprout.heading = 6.2831853f * (site_share(site, DRAW_HEADING) - 0.5f);
    sprout.scale = layer.least_scale + (layer.most_scale - layer.least_scale) * size;
    sprout.tint = scale3(make3(1.0f + 0.7f * hue, 1.0f + 0.25f * hue, 1.0f), shade);
    return sprout;
}

#endif
