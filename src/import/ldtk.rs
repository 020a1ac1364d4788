use super::Companions;
use super::drawing::Drawing;
use crate::InputError;

pub fn read(_: &str, _: Companions, _: &mut Drawing) -> Result<(), InputError> {
    Err(InputError::new("this format cannot be read yet"))
}
