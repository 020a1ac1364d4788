//! Reduces a paint to one colour, and names it.

use usvg::Paint;

/// As it looks on white paper. Each channel runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour([f64; 3]);

impl Colour {
    /// A gradient counts as the mean of its stops.
    pub fn of(paint: &Paint, opacity: f64) -> Self {
        let colours: Vec<_> = match paint {
            Paint::Color(colour) => vec![*colour],
            Paint::LinearGradient(gradient) => gradient.stops().iter().map(|stop| stop.color()).collect(),
            Paint::RadialGradient(gradient) => gradient.stops().iter().map(|stop| stop.color()).collect(),
            Paint::Pattern(_) => vec![usvg::Color::new_rgb(128, 128, 128)],
        };
        Self([0, 1, 2].map(|channel| {
            let sum: f64 = colours.iter().map(|c| f64::from([c.red, c.green, c.blue][channel])).sum();
            1.0 - opacity * (1.0 - sum / 255.0 / colours.len().max(1) as f64)
        }))
    }

    /// Luma, by ITU-R BT.601.
    pub fn lightness(self) -> f64 {
        0.299 * self.0[0] + 0.587 * self.0[1] + 0.114 * self.0[2]
    }

    fn chroma(self) -> f64 {
        let [red, green, blue] = self.0;
        red.max(green).max(blue) - red.min(green).min(blue)
    }

    /// Dark and dull, as walls are drawn.
    pub fn is_ink(self) -> bool {
        self.lightness() < 0.52 && self.chroma() < 0.3
    }

    pub fn name(self) -> &'static str {
        let [red, green, blue] = self.0;
        if self.chroma() < 0.12 {
            let greys = [(0.2, "black"), (0.52, "dark grey"), (0.93, "light grey")];
            return greys.iter().find(|grey| self.lightness() < grey.0).map_or("white", |grey| grey.1);
        }
        let hue = libm::atan2(3f64.sqrt() * (green - blue), 2.0 * red - green - blue)
            .to_degrees()
            .rem_euclid(360.0);
        let hues = [
            (15.0, "red"),
            (42.0, if self.lightness() < 0.5 { "brown" } else { "orange" }),
            (70.0, "yellow"),
            (160.0, "green"),
            (195.0, "teal"),
            (260.0, "blue"),
            (300.0, "purple"),
            (340.0, "pink"),
        ];
        hues.iter().find(|limit| hue < limit.0).map_or("red", |limit| limit.1)
    }
}
