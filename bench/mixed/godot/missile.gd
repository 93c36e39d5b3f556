extends Spatial

var target: Spatial
var velocity := Vector3.ZERO
var timer := 0.0


func _process(dt: float) -> void:
	var position := translation
	timer -= dt
	if timer <= 0.0:
		var to_target := target.translation - position
		velocity = to_target.normalized() * 5.0
		timer = 0.11 + to_target.length() * 0.02
	translation = position + velocity * dt
