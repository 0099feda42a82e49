//! A tiny-gan training run that the reader can step and inspect.

use divergences::planar::{ModeCoverage, PlanarMixture, to_points};
use ndarray::{Array2, ArrayView1, ArrayView2, s};
use rand::{SeedableRng, rngs::StdRng};
use serde::{Deserialize, Serialize};
use tiny_gan::{
    Adversary, Gan, GanConfig, LatentDistribution, LossKind, Mlp, Optimizer, OptimizerKind, sigmoid,
};

use crate::history::{History, HistoryEntry};
use crate::pixel::quantize_intensity;

/// The number of generated samples on which coverage is measured.
const EVALUATION_SAMPLE_COUNT: usize = 1000;
/// The number of real samples in a frame, and of generated samples.
const DISPLAYED_SAMPLE_COUNT: usize = 300;
/// The number of generated samples whose gradient a frame shows.
const ARROW_COUNT: usize = 80;
/// The number of cells along each side of the heat map.
const HEAT_MAP_RESOLUTION: usize = 40;

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Dataset {
    Ring,
    Grid,
    Moons,
    Spiral,
    /// The centers that the reader drew, in frame coordinates from −1 to 1.
    Drawn(Vec<[f32; 2]>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrainingConfig {
    #[serde(rename = "data")]
    dataset: Dataset,
    /// The number of modes of the ring.
    #[serde(rename = "modes")]
    mode_count: usize,
    /// The radius of the ring. The other datasets are scaled to it.
    radius: f32,
    sd: f32,
    #[serde(rename = "noise_size")]
    latent_dim: usize,
    #[serde(rename = "hidden")]
    hidden_widths: Vec<usize>,
    #[serde(rename = "batch")]
    batch_size: usize,
    loss: LossKind,
    #[serde(rename = "rule")]
    optimizer: OptimizerKind,
    #[serde(rename = "generator_rate")]
    generator_learning_rate: f32,
    #[serde(rename = "discriminator_rate")]
    discriminator_learning_rate: f32,
    discriminator_steps: usize,
    seed: u64,
}

impl TrainingConfig {
    fn validate_sizes(&self) -> Result<(), String> {
        let checks = [
            ("modes", self.mode_count > 0),
            ("radius", self.radius > 0.0),
            ("sd", self.sd > 0.0),
            ("noise_size", self.latent_dim > 0),
            ("hidden", !self.hidden_widths.contains(&0)),
            ("batch", self.batch_size > 0),
            ("discriminator_steps", self.discriminator_steps > 0),
        ];
        match checks.iter().find(|(_, is_positive)| !is_positive) {
            Some((key, _)) => Err(format!("`{key}` must be positive")),
            None => Ok(()),
        }
    }

    /// Returns the dataset and the half-width of the frame, which is the same for every dataset.
    fn build_dataset(&self) -> Result<(PlanarMixture, f32), String> {
        let Self { radius, sd, .. } = *self;
        let ring = PlanarMixture::ring(self.mode_count, radius, sd);
        let extent = ring.extent();
        let data = match &self.dataset {
            Dataset::Ring => ring,
            Dataset::Grid => PlanarMixture::grid(5, radius / 2.0, sd),
            Dataset::Moons => PlanarMixture::moons(radius / 1.5, sd),
            Dataset::Spiral => PlanarMixture::spiral(radius, sd),
            Dataset::Drawn(centers) if centers.is_empty() => {
                return Err("`drawn` must contain at least one point".into());
            }
            Dataset::Drawn(centers) => {
                PlanarMixture::new(centers.iter().map(|center| center.map(|x| x * extent)), sd)
            }
        };
        Ok((data, extent))
    }

    fn to_gan_config(&self) -> GanConfig {
        GanConfig {
            latent_distribution: LatentDistribution::Normal,
            latent_dim: self.latent_dim,
            hidden_widths: self.hidden_widths.clone(),
            loss: self.loss,
            optimizer: self.optimizer,
            generator_learning_rate: self.generator_learning_rate,
            discriminator_learning_rate: self.discriminator_learning_rate,
            discriminator_steps: self.discriminator_steps,
            batch_size: self.batch_size,
        }
    }
}

/// Which networks to update, and how many times.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Updates {
    Both(usize),
    Discriminator(usize),
    Generator(usize),
}

pub struct TrainingRun {
    config: TrainingConfig,
    gan: Gan,
    data: PlanarMixture,
    rng: StdRng,
    /// The half-width of the frame, in data units.
    extent: f32,
    /// Fixed inputs for every frame. Capturing a frame draws no random numbers, so the run does not
    /// depend on the frame rate.
    fixed_real: Array2<f32>,
    fixed_latents: Array2<f32>,
    step: usize,
    /// The number of updates of the discriminator and of the generator.
    update_counts: [usize; 2],
    history: History,
}

/// The state of a run for display, in coordinates from −1 to 1.
#[derive(Serialize)]
pub struct Frame {
    step: usize,
    #[serde(rename = "updates")]
    update_counts: [usize; 2],
    /// Whether a sample or a loss is infinite or NaN.
    diverged: bool,
    /// The fraction of the generated samples that lie outside the frame.
    #[serde(rename = "outside")]
    outside_fraction: f32,
    real: Vec<[f32; 2]>,
    fake: Vec<[f32; 2]>,
    /// −∂L_G/∂x at the first fake samples, scaled so that the largest norm is 1.
    #[serde(rename = "pulls")]
    descent_directions: Vec<[f32; 2]>,
    /// The discriminator's output, from 0 for fake to 255 for real, bottom row first.
    #[serde(rename = "heat")]
    heat_map: Vec<u8>,
    /// L_D and L_G on the displayed samples.
    losses: [f32; 2],
    coverage: ModeCoverage,
    /// The index of the mode that most samples are nearest to, and their fraction.
    #[serde(rename = "busiest")]
    top_mode: (usize, f32),
    history: History,
}

impl TrainingRun {
    pub fn new(config: TrainingConfig) -> Result<Self, String> {
        config.validate_sizes()?;
        let (data, extent) = config.build_dataset()?;
        let mut rng = StdRng::seed_from_u64(config.seed);
        let gan = Gan::new(&config.to_gan_config(), &mut rng);
        Ok(Self {
            fixed_real: data.sample(DISPLAYED_SAMPLE_COUNT, &mut rng),
            fixed_latents: gan.generator.sample_latents(EVALUATION_SAMPLE_COUNT, &mut rng),
            config,
            gan,
            data,
            rng,
            extent,
            step: 0,
            update_counts: [0; 2],
            history: History::default(),
        })
    }

    /// Continues the run under `config`, with the same weights and history. The keys that
    /// determine the initial networks (`hidden`, `noise_size` and `seed`) have no effect.
    pub fn update_config(&mut self, config: TrainingConfig) -> Result<(), String> {
        config.validate_sizes()?;
        if config.dataset != self.config.dataset {
            (self.data, self.extent) = config.build_dataset()?;
            self.fixed_real = self.data.sample(DISPLAYED_SAMPLE_COUNT, &mut self.rng);
        }
        let update_optimizer = |optimizer: &mut Optimizer, network: &Mlp, learning_rate| {
            // One rule's moments mean nothing to another, so a new rule starts without them.
            if optimizer.kind() != config.optimizer {
                *optimizer = Optimizer::new(config.optimizer, learning_rate, network);
            }
            optimizer.learning_rate = learning_rate;
        };
        let Gan { generator: g, discriminator: d, .. } = &mut self.gan;
        update_optimizer(&mut g.optimizer, &g.network, config.generator_learning_rate);
        update_optimizer(&mut d.optimizer, &d.network, config.discriminator_learning_rate);
        d.loss = config.loss;
        self.gan.discriminator_steps = config.discriminator_steps;
        self.gan.batch_size = config.batch_size;
        self.config = config;
        Ok(())
    }

    pub fn apply_updates(&mut self, updates: Updates) {
        match updates {
            Updates::Both(count) => (0..count).for_each(|_| self.train_step()),
            Updates::Discriminator(count) => {
                for _ in 0..count {
                    self.gan.update_discriminator(&self.data, &mut self.rng);
                }
                self.update_counts[0] += count;
            }
            Updates::Generator(count) => {
                for _ in 0..count {
                    self.gan.update_generator(&self.data, &mut self.rng);
                }
                self.update_counts[1] += count;
            }
        }
    }

    fn train_step(&mut self) {
        let losses = self.gan.train_step(&self.data, &mut self.rng);
        self.step += 1;
        self.update_counts[0] += self.gan.discriminator_steps;
        self.update_counts[1] += 1;
        if self.history.is_due(self.step) {
            let coverage = ModeCoverage::measure(&self.data, self.generate_samples().view());
            self.history.push(HistoryEntry {
                step: self.step,
                losses: [losses.discriminator, losses.generator],
                covered_mode_count: coverage.covered_mode_count,
            });
        }
    }

    fn generate_samples(&self) -> Array2<f32> {
        self.gan.generator.network.predict(self.fixed_latents.view())
    }

    pub fn capture_frame(&self) -> Frame {
        let samples = self.generate_samples();
        let real = self.fixed_real.view();
        let fake = samples.slice(s![..DISPLAYED_SAMPLE_COUNT, ..]);
        let (discriminator_loss, _) = self.gan.discriminator.compute_loss_and_gradient(real, fake);
        let generator_loss = self.gan.discriminator.compute_generator_loss(real, fake);
        let losses = [discriminator_loss, generator_loss.value];
        let mode_fractions = self.data.compute_nearest_mode_fractions(samples.view());
        let top_mode = graphical_models::argmax(&mode_fractions);
        let is_outside = |sample: &ArrayView1<f32>| sample.iter().any(|x| x.abs() > self.extent);
        let outside_count = samples.rows().into_iter().filter(is_outside).count();
        Frame {
            step: self.step,
            update_counts: self.update_counts,
            diverged: !samples.iter().chain(&losses).all(|x| x.is_finite()),
            outside_fraction: outside_count as f32 / samples.nrows() as f32,
            real: to_points((&real / self.extent).view()),
            fake: to_points((&fake / self.extent).view()),
            descent_directions: compute_descent_directions(generator_loss.sample_gradient.view()),
            heat_map: self.render_heat_map(),
            losses,
            coverage: ModeCoverage::measure(&self.data, samples.view()),
            top_mode: (top_mode, mode_fractions[top_mode] as f32),
            history: self.history.clone(),
        }
    }

    fn render_heat_map(&self) -> Vec<u8> {
        let logits = self.gan.discriminator.compute_logit_grid(self.extent, HEAT_MAP_RESOLUTION);
        let min = logits.fold(f32::NAN, |min, &logit| min.min(logit));
        let max = logits.fold(f32::NAN, |max, &logit| max.max(logit));
        let to_intensity = |&logit: &f32| match self.gan.discriminator.loss {
            LossKind::LeastSquares => logit,
            // A critic's output has no fixed range.
            LossKind::Wasserstein { .. } if max > min => (logit - min) / (max - min),
            _ => sigmoid(logit),
        };
        logits.iter().map(to_intensity).map(quantize_intensity).collect()
    }
}

/// Negates the first [`ARROW_COUNT`] rows of `sample_gradient`, and scales the largest norm to 1.
fn compute_descent_directions(sample_gradient: ArrayView2<f32>) -> Vec<[f32; 2]> {
    let gradients = to_points(sample_gradient.slice(s![..ARROW_COUNT, ..]));
    let max_norm = gradients.iter().fold(f32::MIN_POSITIVE, |max, [x, y]| x.hypot(*y).max(max));
    gradients.iter().map(|gradient| gradient.map(|x| -x / max_norm)).collect()
}
