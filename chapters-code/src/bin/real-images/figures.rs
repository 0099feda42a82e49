//! Grids of training images and of samples, with a row for each of the first classes.

use std::f64::consts::FRAC_PI_2;

use image_data::ImageSource;
use image_gans::conv_gan::{Gan, ImagePublisher, cycle_labels};
use image_metrics::held_out::LabeledImages;
use report::{Figure, Images, Label, Report, literal};
use tch::Tensor;
use tch::kind::FLOAT_CPU;

/// The grids of training images and of samples have a row per class, within these limits.
const ROW_COUNT_RANGE: [i64; 2] = [4, 10];
const SAMPLE_COLUMN_COUNT: i64 = 14;
const INTERPOLATION_ROW_COUNT: i64 = 6;
const INTERPOLATION_COLUMN_COUNT: i64 = 11;
const TRUNCATION_ROW_COUNT: i64 = 4;
const TRUNCATION_COLUMN_COUNT: i64 = 6;

/// Returns a label for each class of `data`. The pages translate only the built-in set's names.
pub fn create_class_labels(data: &ImageSource) -> Vec<Label> {
    let create_label =
        |name: &String| if data.is_public() { name.as_str().into() } else { literal(name) };
    data.class_names().iter().map(create_label).collect()
}

/// A trained GAN, with what its figures need.
pub struct FigureBuilder<'a> {
    pub gan: &'a Gan,
    pub training_set: &'a LabeledImages,
    pub publisher: &'a ImagePublisher,
    pub class_labels: &'a [Label],
}

impl FigureBuilder<'_> {
    /// Reports every grid.
    pub fn report_figures(&self, truncation_scales: &[f64], report: &mut Report) {
        let row_count = self.training_set.class_count.clamp(ROW_COUNT_RANGE[0], ROW_COUNT_RANGE[1]);
        report.value("displayed_class_count", row_count.min(self.training_set.class_count));
        report.figure("data", self.plot_training_images());
        let z = self.gan.sample_latents(row_count * SAMPLE_COLUMN_COUNT);
        report.figure("samples", self.plot_samples(&z, row_count));
        report.figure("interpolation", self.plot_interpolation());

        let z = self.gan.sample_latents(TRUNCATION_ROW_COUNT * TRUNCATION_COLUMN_COUNT);
        let truncation = truncation_scales.iter().fold(Figure::new(), |figure, &scale| {
            let grid = self.plot_samples(&(&z * scale), TRUNCATION_ROW_COUNT);
            figure.panel(Label::filled("scale", [scale]), grid)
        });
        report.figure("truncation", truncation);
    }

    /// Shows the first training images, in rows without labels, or nothing if they are private.
    fn plot_training_images(&self) -> Images {
        if !self.publisher.is_public {
            return Images::default();
        }
        let images = self.training_set.take_first(3 * SAMPLE_COLUMN_COUNT);
        self.publisher.build_grid(&images.pixels, &["", "", ""].map(Label::from))
    }

    /// Shows G(`z`, y) in `row_count` rows, each with one label y.
    fn plot_samples(&self, z: &Tensor, row_count: i64) -> Images {
        let row_classes = cycle_labels(self.training_set.class_count, row_count);
        let labels = row_classes.repeat_interleave_self_int(z.size()[0] / row_count, 0, None);
        let row_labels: Vec<Label> = match self.class_labels {
            [_] => vec!["".into(); row_count as usize],
            labels => labels.iter().cycle().take(row_count as usize).cloned().collect(),
        };
        self.publisher.build_grid(&self.gan.generate_images(z, &labels).pixels, &row_labels)
    }

    /// Shows, in each row, the arc z₀ cos(πt/2) + z₁ sin(πt/2) between two new latent vectors.
    fn plot_interpolation(&self) -> Images {
        let angles =
            Tensor::linspace(0.0, FRAC_PI_2, INTERPOLATION_COLUMN_COUNT, FLOAT_CPU).unsqueeze(1);
        let [start, end] =
            [(); 2].map(|()| self.gan.sample_latents(INTERPOLATION_ROW_COUNT).unsqueeze(1));
        let z = start * angles.cos() + end * angles.sin();
        let last_column = INTERPOLATION_COLUMN_COUNT - 1;
        let headings = (0..=last_column).map(|column| literal(column as f64 / last_column as f64));
        self.plot_samples(&z.flatten(0, 1), INTERPOLATION_ROW_COUNT).columns(headings)
    }
}
