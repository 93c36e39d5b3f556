extends Spatial

var target: Spatial
var drop_offset := Vector3(1.0, 0.0, 0.0)
var cargo := {"fish": 1.0, "ore": 4.0, "salt": 2.0, "wood": 3.0}


func _process(dt: float) -> void:
	var mass := 0.0
	for kilograms in cargo.values():
		mass += kilograms
	var position := translation
	var heading := (target.translation + drop_offset - position).normalized()
	translation = position + heading * (20.0 / mass * dt)
