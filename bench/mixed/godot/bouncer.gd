extends Spatial

const GRAVITY := Vector3(0.0, -9.81, 0.0)

var target: Spatial
var velocity := Vector3(1.0, 0.0, 0.5)


func _process(dt: float) -> void:
	var position := translation
	velocity += GRAVITY * dt
	if velocity.y < 0.0 and position.y < target.translation.y - 2.0:
		velocity.y *= -0.8
	translation = position + velocity * dt
