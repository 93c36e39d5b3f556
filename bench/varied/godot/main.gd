# The twin of ../cairn/main.lua.
extends "res://drawn_scene.gd"

const SIDE := 64
const SPACING := 1.5
const CENTRE := (SIDE - 1) / 2.0
const TEXELS := 8

var _byte_sum := 0


func _ready() -> void:
	add_camera(Vector3(0.0, 45.0, 80.0))
	add_sun(180.0)
	var mesh := BoxMesh.new()
	for row in SIDE:
		for column in SIDE:
			var material := matte(Color.WHITE)
			material.albedo_texture = _make_texture(row, column)
			material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
			# A BoxMesh lays its faces out 3 by 2, and each should show the whole texture.
			material.uv1_scale = Vector3(3.0, 2.0, 1.0)
			add_mesh(mesh, material, Vector3(column - CENTRE, 0.0, row - CENTRE) * SPACING)


func _make_texture(row: int, column: int) -> ImageTexture:
	var image := Image.create_empty(TEXELS, TEXELS, false, Image.FORMAT_RGBA8)
	for y in TEXELS:
		for x in TEXELS:
			var blue := 224 if (x < TEXELS / 2) == (y < TEXELS / 2) else 32
			image.set_pixel(x, y, Color.from_rgba8(4 * column, 4 * row, blue))
			_byte_sum += 4 * column + 4 * row + blue
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


func checksum() -> Array[float]:
	return [find_children("*", "MeshInstance3D", false, false).size(), _byte_sum]
