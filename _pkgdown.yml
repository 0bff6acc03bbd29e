template:
  bootstrap: 5

reference:
  - title: Clusters
    contents:
      - fermat_cluster
      - fermat_cluster_methods
      - summary.fermat_cluster
      - fermat_hclust
      - fermat_tune
  - title: Maps, trajectories and density
    contents:
      - fermat_embed
      - fermat_mds
      - fermat_trajectory
      - fermat_density
  - title: Learning from labels
    contents:
      - fermat_select
      - fermat_classifier
      - fermat_regression
      - summary.fermat_regression
  - title: The distance
    contents:
      - fermat_dist
      - fermat
      - fermat_prepare
      - fermat_prep
      - fermat_batches
      - fermat_metrics
      - fermat_add
      - plot.fermat
      - fermat-package
  - title: Queries on a fit
    contents:
      - fermat_cross
      - fermat_path
      - fermat_edges
      - fermat_knn
      - fermat_landmarks
      - fermat_apply
  - title: Other packages
    contents:
      - fermat_cells
      - fermat_disk
      - fermat_annotate
      - as_neighbors
      - fermat_tidiers
      - fermat_autoplot
      - step_fermat
      - fermat_engines
  - title: The limit theorem
    contents:
      - intrinsic_dim
      - fermat_mu
      - swiss_roll

articles:
  - title: Articles
    navbar: ~
    contents:
      - fermat
      - single-cell
      - tables
      - learning
      - large-data
      - principle
